/** What the page does once: open the first pad, and listen to the window. */
import { FIRST_EXAMPLE } from '../content/examples/first';
import { decodeLink, type Link } from '../pad/link';
import { diagnosticOf } from '../runner/faults';
import { forgetLink, reopenEntry, reopenLast, startAutosave } from './drafts/autosave';
import { openShared } from './exercise/openShared';
import { acceptDroppedFiles } from './files/openFiles';
import { savePadFile } from './files/padFiles';
import { notify, openPad, redo, runPad, undo, useStore, viewForLink } from './store';
import { tabStorage } from './store/browserStorage';
import { openDevice } from './store/device';
import { reportFault } from './store/faults';
import { firstResult } from './store/firstResult';
import { dismiss, type Notice } from './store/notices';
import { changeSettingsForVisit } from './store/settings';
import { EMPTY_PAD, homeOf, TABS } from './store/state';
import { WorkerStopped } from './workers/stoppableWorker';

const VIEW_KEY = 'kernelpad.view';

let linkFault: Notice | undefined;

function readLink(): Link | undefined {
  if (linkFault) dismiss(linkFault);
  try {
    return decodeLink(location.hash);
  } catch (error) {
    linkFault = notify('error', diagnosticOf(error).message);
    return undefined;
  }
}

function openLink({ pad, view: { presentation, ...view } }: Link): void {
  if (presentation) changeSettingsForVisit({ presentation: true });
  (view.embed ? openPad : openShared)(pad, { view: { ...view, embed: undefined } });
}

/** Resolves when the store holds a pad. An embed neither reads nor writes drafts. */
export async function start(): Promise<{ isEmbed: boolean }> {
  reportUncaughtFaults();
  onShortcut('enter', runPad);
  addEventListener('keydown', undoOrRedo, { capture: true });
  void firstResult.then(openDevice);
  const link = readLink();
  if (link?.view.embed) {
    openLink(link);
    return { isEmbed: true };
  }

  startAutosave();
  if (link) openLink(link);
  followLinks();
  // Where storage is forbidden there are no drafts to reopen, and the first edit says so.
  if (!link) await reopenLast().catch(() => {});
  if (useStore.getState().pad === EMPTY_PAD) openPad(FIRST_EXAMPLE, { origin: 'example:reverse' });
  keepViewThroughReload();
  onShortcut('s', savePadFile);
  acceptDroppedFiles();
  if (import.meta.env.PROD) void keepForOffline();
  return { isEmbed: false };
}

function keepViewThroughReload(): void {
  const [navigation] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
  addEventListener('pagehide', () => tabStorage.setItem(VIEW_KEY, JSON.stringify(viewForLink(useStore.getState()))));
  const stored = tabStorage.getItem(VIEW_KEY);
  if (navigation?.type !== 'reload' || !stored) return;
  const { tab, ...view } = JSON.parse(stored);
  useStore.setState({ tab: TABS.find((known) => known === tab) ?? 'results', view });
}

/** The address bar holds a link for just as long as the page shows that link's pad. */
function followLinks(): void {
  let isOpeningLink = false;
  addEventListener('hashchange', ({ newURL }) => {
    // The event comes a moment after the change, and a save that ends in between clears the link.
    if (!location.hash && new URL(newURL).hash) history.replaceState(history.state, '', newURL);
    const link = readLink();
    isOpeningLink = true;
    if (link) openLink(link);
    isOpeningLink = false;
  });
  addEventListener('popstate', () => location.hash || reopenEntry().catch(reportFault));
  useStore.subscribe((state, before) => homeOf(state) !== homeOf(before) && !isOpeningLink && forgetLink());
}

/** Listens in the capture phase, since the editor would take the keys first. */
function onShortcut(key: string, perform: () => void): void {
  const listener = (event: KeyboardEvent): void => {
    if (!(event.ctrlKey || event.metaKey) || event.altKey || event.key.toLowerCase() !== key) return;
    event.preventDefault();
    event.stopPropagation();
    perform();
  };
  addEventListener('keydown', listener, { capture: true });
}

/** The editor has no history of its own. Other text fields keep the browser's while they have the focus. */
function undoOrRedo(event: KeyboardEvent): void {
  const key = event.key.toLowerCase();
  const isTheirs = (event.target as Element).matches(
    'input:not([type=checkbox]), textarea:not(.source-editor *), .find-widget *',
  );
  if (!(event.ctrlKey || event.metaKey) || event.altKey || (key !== 'z' && key !== 'y') || isTheirs) return;
  event.preventDefault();
  event.stopPropagation();
  if (key === 'y' || event.shiftKey) redo();
  else undo();
}

function reportUncaughtFaults(): void {
  addEventListener('error', ({ error }) => error && reportFault(error));
  addEventListener('unhandledrejection', (event) => {
    // Monaco abandons requests by rejecting them.
    if (event.reason instanceof WorkerStopped || event.reason?.name === 'Canceled') event.preventDefault();
    else reportFault(event.reason);
  });
}

async function keepForOffline(): Promise<void> {
  await firstResult;
  try {
    await navigator.serviceWorker.register('./service-worker.js');
  } catch {
    // Where the browser refuses, the page still works online.
  }
}
