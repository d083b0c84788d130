import { strFromU8, strToU8 } from 'fflate';

export const toBase64 = (bytes: Uint8Array): string => btoa(strFromU8(bytes, true));

/** Throws where the text is not base64. */
export const fromBase64 = (text: string): Uint8Array => strToU8(atob(text), true);
