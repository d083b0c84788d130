import { Download } from 'lucide-react';
import { DropdownMenu } from 'radix-ui';
import type { ReactNode } from 'react';
import { IconButton } from '../controls';
import { download } from '../files/download';
import { notify } from '../store';
import type { ShownView } from './presentation';
import { resultsWorker } from './resultsWorker';
import type { Series } from './series';

interface DownloadsProps {
  series: Series;
  view: ShownView;
  field: number;
}

export function Downloads({ series, view: { kind, width }, field }: DownloadsProps): ReactNode {
  const rowLength = kind === 'plot' ? 1 : width;
  const formats = [
    { label: 'CSV table', extension: 'csv', make: () => resultsWorker.call((api) => api.csv(series, rowLength)) },
    { label: 'NumPy array', extension: 'npy', make: () => resultsWorker.call((api) => api.npy(series, rowLength)) },
    { label: 'Raw bytes', extension: 'bin', make: async () => new Blob([series.bytes as BlobPart]) },
  ];
  if (kind === 'picture' || kind === 'heatmap') {
    const make = (): Promise<Blob> => resultsWorker.call((api) => api.png({ kind, series: [series], width, field }));
    formats.unshift({ label: 'PNG picture', extension: 'png', make });
  }

  async function save({ extension, make }: (typeof formats)[number]): Promise<void> {
    try {
      download(`${series.label}.${extension}`, await make());
    } catch (error) {
      notify('error', `The .${extension} file could not be made. ${(error as Error).message}`);
    }
  }

  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger asChild>
        <IconButton small icon={Download} label={`Download ${series.label}`} />
      </DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content className="menu" align="end" sideOffset={6}>
          {formats.map((format) => (
            <DropdownMenu.Item key={format.extension} className="menu-item" onSelect={() => save(format)}>
              {format.label}
              <span className="spacer" />
              <span className="muted mono">.{format.extension}</span>
            </DropdownMenu.Item>
          ))}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}
