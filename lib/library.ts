/** The groups of the library's entries, in the order in which they are listed. */
export const LIBRARY_GROUPS = ['Basics', 'Releases', 'Delivery pipeline', 'Reports', 'With models'] as const;

export type LibraryGroup = (typeof LIBRARY_GROUPS)[number];
