/** Notes come from links, so their Markdown is untrusted: only the tags and attributes named here reach the page. */
import { compiler } from 'markdown-to-jsx/react';
import { createElement, Fragment, useMemo, type Key, type ReactNode } from 'react';

/** Longer notes, or more deeply nested ones, are shown as plain text. Parsing them could stall the page. */
const LONGEST_MARKDOWN = 20_000;
const DEEP_NESTING = /^(\s*([>*+-]|\d+[.)])){24}|^[ \t]{96}|(\[[^\]]*){24}/m;

const PLAIN_TAGS = new Set('blockquote br code del em hr li mark p strong table tbody td th thead tr ul'.split(' '));
/** The page has its own first and second levels. */
const HEADINGS = new Map(Object.entries({ h1: 'h3', h2: 'h3', h3: 'h4', h4: 'h5', h5: 'h6', h6: 'h6' }));
const SAFE_LINK = /^(https?:\/\/|mailto:)/i;
const EMBEDDED_IMAGE = /^data:image\/(png|jpeg|gif|webp);base64,/;

interface Attributes {
  key?: Key;
  href?: string;
  src?: string;
  alt?: string;
  start?: number;
  checked?: boolean;
  children?: ReactNode;
}

function safeElement(tag: unknown, attributes: unknown, ...rest: ReactNode[]): ReactNode {
  const { key, href = '', src = '', alt = '', start, checked, children } = (attributes ?? {}) as Attributes;
  const element = (name: string | typeof Fragment, kept: object = {}): ReactNode =>
    createElement(name, { key, ...kept }, ...(rest.length > 0 ? rest : [children]));
  if (typeof tag !== 'string') return element(Fragment);
  if (tag === 'a' && SAFE_LINK.test(href)) return element('a', { href, target: '_blank', rel: 'noreferrer' });
  if (tag === 'img')
    return EMBEDDED_IMAGE.test(src) ? <img key={key} src={src} alt={alt} /> : <Fragment key={key}>{alt}</Fragment>;
  if (tag === 'input') return checked ? '☑' : '☐';
  if (tag === 'ol') return element('ol', { start });
  if (tag === 'pre') return element('pre', { tabIndex: 0 });
  return element(PLAIN_TAGS.has(tag) ? tag : (HEADINGS.get(tag) ?? Fragment));
}

function render(text: string): ReactNode {
  if (text.length > LONGEST_MARKDOWN || DEEP_NESTING.test(text)) return <p className="notes-plain">{text}</p>;
  return compiler(text, {
    disableParsingRawHTML: true,
    forceBlock: true,
    wrapper: null,
    createElement: safeElement,
    // `safeElement` decides, by a stricter rule.
    sanitizer: (url) => url,
  });
}

export function Markdown({ text }: { text: string }): ReactNode {
  return useMemo(() => render(text), [text]);
}
