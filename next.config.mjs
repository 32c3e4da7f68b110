// This file is not shipped, so it may only hold settings that act at build time.
// It is no TypeScript, because a server in a checkout would load Next's compiler to read that, and keep 36 MB.
/** @type {import('next').NextConfig} */
const config = {
  agentRules: false,
  // `tsc` checks the types. Next rewrites a tsconfig unless it extends another, so it gets one of its own.
  typescript: { ignoreBuildErrors: true, tsconfigPath: 'tsconfig.pages.json' },
  experimental: { optimizePackageImports: ['radix-ui'] },
};

export default config;
