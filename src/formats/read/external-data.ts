/** Gives the bytes of a file that a model names, or nothing if there is no such file. */
export type ExternalData = (location: string) => Uint8Array | undefined;
