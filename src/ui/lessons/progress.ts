/** Which lessons this browser has passed. */
import * as z from 'zod/mini';
import { create } from 'zustand';
import { preferenceStorage } from '../store/browserStorage';

/** A new format takes a new key, so that an older page never overwrites it. */
const STORAGE_KEY = 'kernelpad.lessons.v1';
const storedSchema = z.object({ passed: z.array(z.string()) });

function storedIds(): string[] {
  try {
    return storedSchema.parse(JSON.parse(preferenceStorage.getItem(STORAGE_KEY) ?? '')).passed;
  } catch {
    return [];
  }
}

export const useProgress = create(() => ({ passed: storedIds() }));

/** Reads storage again, since another tab may have added to it. */
export function notePassed(id: string): void {
  const passed = [...new Set([...storedIds(), ...useProgress.getState().passed, id])];
  useProgress.setState({ passed });
  preferenceStorage.setItem(STORAGE_KEY, JSON.stringify({ passed }));
}
