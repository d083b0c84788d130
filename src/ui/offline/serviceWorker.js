/* global self, caches, fetch, URL, BUILD */
/* eslint-disable @typescript-eslint/explicit-function-return-type -- it is emitted as it stands, so it has no types */
// Keeps the page usable offline. vite.config.ts emits this file with BUILD, the build's id and files, defined above it.

// Other copies of the page may share this origin, each under its own path.
const PREFIX = `kernelpad ${self.registration.scope} `;
const CACHE = PREFIX + BUILD.id;

self.addEventListener('install', (event) => {
  event.waitUntil(caches.open(CACHE).then((cache) => cache.addAll(BUILD.files)));
});

// A new build becomes active only when no tab uses the old one, so the old files can go.
self.addEventListener('activate', (event) => event.waitUntil(dropOldBuilds().then(() => self.clients.claim())));

async function dropOldBuilds() {
  const old = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  await Promise.all(old.map((name) => caches.delete(name)));
}

const cached = (request) => caches.match(request, { cacheName: CACHE, ignoreSearch: true, ignoreVary: true });

// The page itself comes from the network where possible, so that a link made by a newer build opens.
self.addEventListener('fetch', (event) => {
  const { request } = event;
  if (request.mode === 'navigate') event.respondWith(fetch(request).catch(() => cached(new URL('./', request.url))));
  else event.respondWith(cached(request).then((response) => response ?? fetch(request)));
});
