-- AlterTable
ALTER TABLE "Run" ADD COLUMN     "replyLane" INTEGER,
ADD COLUMN     "runsOn" TEXT,
ADD COLUMN     "worker" TEXT;

-- CreateTable
CREATE TABLE "Worker" (
    "id" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "host" TEXT NOT NULL,
    "version" TEXT NOT NULL,
    "labels" TEXT[],
    "concurrency" INTEGER NOT NULL,
    "running" INTEGER NOT NULL,
    "runs" TEXT[],
    "isDraining" BOOLEAN NOT NULL,
    "startedAt" TIMESTAMPTZ(3) NOT NULL,
    "seenAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Worker_pkey" PRIMARY KEY ("id")
);
