import { Settings } from 'lucide-react';
import { Fragment, type ReactNode } from 'react';
import { Checkbox, IconButton, Popover, Segmented } from '../controls';
import { changeSettings, useSettings } from '../store';

const THEMES = [
  { value: 'system', label: 'System' },
  { value: 'light', label: 'Light' },
  { value: 'dark', label: 'Dark' },
] as const;

const KEYS = {
  'Ctrl+Enter': 'Run',
  'Ctrl+.': 'Quick fix',
  'Ctrl+Space': 'Complete',
  F8: 'Next problem',
  F9: 'Breakpoint',
  F12: 'Go to definition',
  'Esc, Tab': 'Leave the editor',
};

export function SettingsPanel(): ReactNode {
  const { theme, presentation, runAsYouType } = useSettings();
  return (
    <Popover label="Settings" align="end" trigger={<IconButton icon={Settings} label="Settings" />}>
      <div className="settings">
        <Segmented label="Theme" value={theme} choices={THEMES} onChange={(theme) => changeSettings({ theme })} />
        <Checkbox
          label="Presentation: larger everything"
          checked={presentation}
          onChange={(presentation) => changeSettings({ presentation })}
        />
        <Checkbox
          label="Run as I type"
          checked={runAsYouType}
          onChange={(runAsYouType) => changeSettings({ runAsYouType })}
        />
        <dl>
          {Object.entries(KEYS).map(([keys, action]) => (
            <Fragment key={keys}>
              <dt className="muted">{action}</dt>
              <dd>
                <kbd>{keys}</kbd>
              </dd>
            </Fragment>
          ))}
        </dl>
      </div>
    </Popover>
  );
}
