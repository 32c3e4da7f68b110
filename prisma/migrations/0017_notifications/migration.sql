-- AlterTable
ALTER TABLE "Review" ADD COLUMN     "assignedBy" TEXT;

-- CreateTable
CREATE TABLE "Channel" (
    "id" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "events" TEXT[],
    "routines" TEXT[],
    "environments" TEXT[],
    "target" TEXT NOT NULL,
    "sealed" TEXT,
    "heldUntil" TIMESTAMP(3),
    "createdAt" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "Channel_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Happening" (
    "id" BIGSERIAL NOT NULL,
    "event" TEXT NOT NULL,
    "subject" TEXT NOT NULL,
    "assignee" TEXT,
    "at" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "Happening_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Notice" (
    "id" TEXT NOT NULL,
    "channelId" TEXT NOT NULL,
    "recipient" TEXT NOT NULL,
    "topic" TEXT NOT NULL,
    "isSummary" BOOLEAN NOT NULL,
    "status" TEXT NOT NULL,
    "tries" INTEGER NOT NULL DEFAULT 0,
    "reason" TEXT,
    "dueAt" TIMESTAMP(3) NOT NULL,
    "nextAt" TIMESTAMP(3),

    CONSTRAINT "Notice_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "NoticeItem" (
    "id" BIGSERIAL NOT NULL,
    "noticeId" TEXT NOT NULL,
    "routine" TEXT NOT NULL,
    "title" TEXT NOT NULL,
    "detail" TEXT NOT NULL,
    "path" TEXT NOT NULL,
    "reviewId" TEXT,

    CONSTRAINT "NoticeItem_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "MailOptOut" (
    "name" TEXT NOT NULL,

    CONSTRAINT "MailOptOut_pkey" PRIMARY KEY ("name")
);

-- CreateIndex
CREATE UNIQUE INDEX "Channel_name_key" ON "Channel"("name");

-- CreateIndex
CREATE INDEX "Notice_channelId_recipient_topic_dueAt_idx" ON "Notice"("channelId", "recipient", "topic", "dueAt");

-- CreateIndex
CREATE INDEX "Notice_channelId_nextAt_idx" ON "Notice"("channelId", "nextAt");

-- CreateIndex
CREATE INDEX "Notice_status_dueAt_idx" ON "Notice"("status", "dueAt");

-- CreateIndex
CREATE INDEX "Notice_dueAt_id_idx" ON "Notice"("dueAt", "id");

-- CreateIndex
CREATE INDEX "NoticeItem_noticeId_id_idx" ON "NoticeItem"("noticeId", "id");

-- AddForeignKey
ALTER TABLE "Notice" ADD CONSTRAINT "Notice_channelId_fkey" FOREIGN KEY ("channelId") REFERENCES "Channel"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "NoticeItem" ADD CONSTRAINT "NoticeItem_noticeId_fkey" FOREIGN KEY ("noticeId") REFERENCES "Notice"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- Triggers write a happening in the commit of its cause, whichever process makes that, so no crash loses one.
CREATE FUNCTION note_happening() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  IF NOT EXISTS (SELECT FROM "Channel") THEN
    RETURN NULL;
  ELSIF TG_ARGV[0] = 'missed' THEN
    INSERT INTO "Happening" (event, subject, at) VALUES ('missed', NEW."routineId", NEW.at);
  ELSIF TG_ARGV[0] = 'assigned' THEN
    INSERT INTO "Happening" (event, subject, assignee, at) VALUES ('assigned', NEW.id, NEW.assignee, now() AT TIME ZONE 'UTC');
  ELSE
    INSERT INTO "Happening" (event, subject, at) VALUES (TG_ARGV[0], NEW.id, now() AT TIME ZONE 'UTC');
  END IF;
  RETURN NULL;
END $$;

CREATE TRIGGER note_failure AFTER UPDATE OF status ON "Run" FOR EACH ROW
  WHEN (NEW.status = 'failed' AND OLD.status <> 'failed') EXECUTE FUNCTION note_happening('failed');

CREATE TRIGGER note_review AFTER INSERT ON "Review" FOR EACH ROW EXECUTE FUNCTION note_happening('review');

-- Whoever claims a review knows of it.
CREATE TRIGGER note_assignment AFTER UPDATE OF assignee ON "Review" FOR EACH ROW
  WHEN (NEW.assignee IS NOT NULL AND NEW.assignee IS DISTINCT FROM OLD.assignee AND NEW.assignee IS DISTINCT FROM NEW."assignedBy")
  EXECUTE FUNCTION note_happening('assigned');

-- A tick that was skipped because someone chose so is no news.
CREATE TRIGGER note_missed_tick AFTER INSERT OR UPDATE OF outcome ON "Tick" FOR EACH ROW
  WHEN (NEW.outcome IN ('missed', 'skipped') AND NEW.reason NOT IN ('paused', 'overlap', 'removed'))
  EXECUTE FUNCTION note_happening('missed');
