/**
 * V8 optimises a WebAssembly function once it has run for this budget. At the default, a process that opens the embedded
 * database and soon ends spends half of its processor time on code that it never uses. A busy one is a tenth slower
 * with this, so servers keep the default.
 */
export const SHORT_LIFE_FLAG = '--wasm-tiering-budget=1000000000';
