import { formatNumber } from '@/lib/words';

export interface ExtractionJob {
  kind: 'pdf' | 'docx';
  base64: string;
  /** Of a PDF: "3" or "10-20". */
  pages?: string;
}

export interface Extraction {
  text: string;
  pageCount?: number;
  isEncrypted?: boolean;
}

/** `fault` completes "FILE cannot be read: …". */
export type ExtractionAnswer = Extraction | { fault: string };

export const TEXT_LENGTH = 4_000_000;
export const TOO_MUCH_TEXT = `it holds more than ${formatNumber(TEXT_LENGTH)} characters`;
