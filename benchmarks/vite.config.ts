import { defineConfig } from 'vite';

/** Plain JavaScript that needs no `node_modules` for `gpu`, `sim`, `compile` and `growth`, so it can be carried to a GPU. */
export default defineConfig({
  publicDir: false,
  ssr: { noExternal: true, external: ['webgpu', 'vite', 'playwright-core'] },
  build: {
    ssr: 'benchmarks/main.ts',
    target: 'node20',
    outDir: 'dist/bench',
    rolldownOptions: { output: { entryFileNames: 'bench.js' } },
  },
});
