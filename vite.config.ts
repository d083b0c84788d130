import react from '@vitejs/plugin-react';
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { defineConfig, type Plugin } from 'vite';

/**
 * Monaco styles its lines inline. The simulator's `new Function` needs no exception: it runs only in workers, and a
 * worker loaded from a file does not inherit the page's policy.
 */
const POLICY = [
  "default-src 'self'",
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' data: blob:",
  "font-src 'self' data:",
  "object-src 'none'",
  "base-uri 'none'",
  "form-action 'none'",
].join('; ');

/** Only for builds: the development server needs inline scripts. */
function contentSecurityPolicy(): Plugin {
  const tag = `<meta http-equiv="Content-Security-Policy" content="${POLICY}" />`;
  return {
    name: 'content-security-policy',
    apply: 'build',
    transformIndexHtml: (html) => html.replace(/<meta charset.*/, `$&\n    ${tag}`),
  };
}

function serviceWorker(): Plugin {
  return {
    name: 'service-worker',
    enforce: 'post',
    generateBundle(_options, bundle) {
      const files = ['./', ...readdirSync('public'), ...Object.keys(bundle).sort()];
      const id = createHash('sha256').update(files.join()).digest('hex').slice(0, 12);
      const code = readFileSync('src/ui/offline/serviceWorker.js', 'utf8');
      const source = `const BUILD = ${JSON.stringify({ id, files })};\n${code}`;
      this.emitFile({ type: 'asset', fileName: 'service-worker.js', source });
    },
  };
}

export default defineConfig({
  base: './',
  plugins: [react(), contentSecurityPolicy(), serviceWorker()],
  worker: { format: 'es' },
  // Monaco is one large chunk, loaded after the first result.
  build: { outDir: 'dist/page', chunkSizeWarningLimit: 4000, reportCompressedSize: false },
});
