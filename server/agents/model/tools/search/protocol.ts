export interface GrepQuery {
  pattern: string;
  mode: 'files_with_matches' | 'content' | 'count';
  ignoreCase: boolean;
  multiline: boolean;
  before: number;
  after: number;
  /** Of one file. */
  maxLines: number;
  lineLength: number;
}

export interface Query {
  /** Matched against the path from the root. */
  glob?: string;
  extensions?: string[];
  /** Without it, files are only listed. */
  grep?: GrepQuery;
}

/** Both paths are real ones. */
export interface SearchJob extends Query {
  root: string;
  workDir: string;
}

export interface Found {
  path: string;
  count?: number;
  lines?: { number: number; text: string; isMatch: boolean }[];
  /** Why the file was not searched. */
  fault?: string;
}

/** The worker's answer to each message. */
export interface Batch {
  found: Found[];
  isLast: boolean;
}
