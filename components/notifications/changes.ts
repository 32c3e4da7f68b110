import { toast } from 'sonner';
import { api, messageOf, queryClient } from '@/components/api/client';

export function refreshNotifications(): Promise<void> {
  return queryClient.invalidateQueries({ queryKey: api.notifications.pathKey() });
}

/** For a change that has no form to show its error in. */
export const QUICK_CHANGE = {
  onSettled: refreshNotifications,
  onError: (error: { message: string }) => void toast.error(messageOf(error)),
};
