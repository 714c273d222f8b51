/**
 * The revision of the fitting algorithm. Raise it with any change to the bits of a fit, as test/stored/revision.test.ts
 * will ask, so that a journal's older fits are never taken for new ones.
 */
export const REVISION = 3;
