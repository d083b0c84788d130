import { useState, type ReactNode } from 'react';
import { Checkbox, CopyButton } from '../controls';
import { useStore } from '../store';
import './embed.css';
import { linkToShown } from './links';

function snippetOf(link: string, title: string, height: number): string {
  const frame = document.createElement('iframe');
  Object.assign(frame, { src: link, title, width: '100%', height, loading: 'lazy' });
  frame.setAttribute('style', 'border: 0');
  return frame.outerHTML;
}

export function EmbedSnippet(): ReactNode {
  const title = useStore(({ pad }) => pad.title || 'Kernelpad');
  const [presentation, setPresentation] = useState(false);
  const snippet = snippetOf(linkToShown({ embed: true, presentation }), title, presentation ? 740 : 540);
  return (
    <section className="embed-snippet">
      <h3>Embed in slides or a blog</h3>
      <div>
        <input
          className="input mono"
          aria-label="Embed snippet"
          readOnly
          value={snippet}
          onFocus={({ target }) => target.select()}
        />
        <CopyButton text={snippet} label="Copy snippet" />
      </div>
      <Checkbox label="Enlarge everything, for a projector" checked={presentation} onChange={setPresentation} />
    </section>
  );
}
