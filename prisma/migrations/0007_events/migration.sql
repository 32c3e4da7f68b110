-- CreateTable
CREATE TABLE "StreamEvent" (
    "id" TEXT NOT NULL,
    "number" SERIAL NOT NULL,
    "name" TEXT NOT NULL,
    "agentRole" TEXT,
    "stage" TEXT,
    "payload" TEXT NOT NULL,
    "actor" TEXT,
    "runId" TEXT,
    "key" TEXT,
    "requestHash" TEXT,
    "createdAt" TIMESTAMP(3) NOT NULL,
    "isPending" BOOLEAN NOT NULL DEFAULT true,

    CONSTRAINT "StreamEvent_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "EventWait" (
    "runId" TEXT NOT NULL,
    "step" TEXT NOT NULL,
    "attempt" INTEGER NOT NULL,
    "name" TEXT NOT NULL,
    "path" TEXT NOT NULL,
    "match" TEXT NOT NULL,
    "signals" INTEGER NOT NULL DEFAULT 0,

    CONSTRAINT "EventWait_pkey" PRIMARY KEY ("runId","step")
);

-- CreateTable
CREATE TABLE "RunEnd" (
    "runId" TEXT NOT NULL,
    "endEvent" INTEGER NOT NULL,
    "status" TEXT NOT NULL,
    "error" TEXT,
    "endedAt" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "RunEnd_pkey" PRIMARY KEY ("runId","endEvent")
);

-- CreateTable
CREATE TABLE "Delivery" (
    "id" TEXT NOT NULL,
    "key" TEXT,
    "routine" TEXT NOT NULL,
    "type" TEXT NOT NULL,
    "subject" TEXT,
    "sourceId" TEXT,
    "outcome" TEXT NOT NULL,
    "reason" TEXT,
    "runId" TEXT,
    "data" TEXT,
    "loopOf" TEXT,
    "count" INTEGER NOT NULL DEFAULT 1,
    "createdAt" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "Delivery_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE UNIQUE INDEX "StreamEvent_number_key" ON "StreamEvent"("number");

-- CreateIndex
CREATE UNIQUE INDEX "StreamEvent_key_key" ON "StreamEvent"("key");

-- CreateIndex
CREATE INDEX "StreamEvent_name_number_idx" ON "StreamEvent"("name", "number");

-- CreateIndex
CREATE INDEX "StreamEvent_name_createdAt_idx" ON "StreamEvent"("name", "createdAt");

-- CreateIndex
CREATE INDEX "StreamEvent_isPending_number_idx" ON "StreamEvent"("isPending", "number");

-- CreateIndex
CREATE INDEX "StreamEvent_runId_idx" ON "StreamEvent"("runId");

-- CreateIndex
CREATE INDEX "EventWait_name_path_match_idx" ON "EventWait"("name", "path", "match");

-- CreateIndex
CREATE UNIQUE INDEX "Delivery_key_key" ON "Delivery"("key");

-- CreateIndex
CREATE INDEX "Delivery_routine_id_idx" ON "Delivery"("routine", "id");

-- CreateIndex
CREATE INDEX "Delivery_outcome_id_idx" ON "Delivery"("outcome", "id");

-- CreateIndex
CREATE INDEX "Delivery_sourceId_idx" ON "Delivery"("sourceId");

-- CreateIndex
CREATE INDEX "Delivery_loopOf_idx" ON "Delivery"("loopOf");
