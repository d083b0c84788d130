import './theme/theme.css';
import './controls/controls.css';
import './layout/layout.css';
import { lazy } from 'react';
import { createRoot } from 'react-dom/client';
import { Guarded } from './layout/Guarded';
import { Header } from './layout/Header';
import { Notices } from './layout/Notices';
import { Workspace } from './layout/Workspace';
import { start } from './startup';

const EmbedView = lazy(async () => ({ default: (await import('./embed/EmbedView')).EmbedView }));

void start().then(({ isEmbed }) => {
  createRoot(document.getElementById('root')!).render(
    <>
      <Guarded>
        {isEmbed ? (
          <EmbedView />
        ) : (
          <>
            <Header />
            <Workspace />
          </>
        )}
      </Guarded>
      <Notices />
    </>,
  );
});
