/**
 * V8 optimises a WebAssembly function once it has run for this budget. At the default, a command spends half of its
 * processor time on optimising code that it never uses again, and a server keeps 55 MB from optimising Prisma's compiler.
 * A busy embedded database is a tenth slower with this, so its server keeps the default.
 */
export const LATE_TIERING_FLAG = '--wasm-tiering-budget=1000000000';
