/** Why a message did not go out. It holds neither the webhook's URL nor the password. */
export interface Refusal {
  reason: string;
  /** Another try would meet the same answer. */
  isPermanent?: boolean;
  retryAfterMs?: number;
}
