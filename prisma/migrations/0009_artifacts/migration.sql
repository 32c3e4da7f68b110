-- CreateTable
CREATE TABLE "Artifact" (
    "runId" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "routine" TEXT NOT NULL,
    "sha256" TEXT NOT NULL,
    "body" TEXT NOT NULL,
    "storedAt" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "Artifact_pkey" PRIMARY KEY ("runId","name")
);

-- CreateTable
CREATE TABLE "Content" (
    "id" UUID NOT NULL,
    "sha256" TEXT,
    "usedAt" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "Content_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "ContentChunk" (
    "contentId" UUID NOT NULL,
    "position" INTEGER NOT NULL,
    "bytes" BYTEA NOT NULL,

    CONSTRAINT "ContentChunk_pkey" PRIMARY KEY ("contentId","position")
);

-- CreateIndex
CREATE INDEX "Artifact_routine_name_storedAt_idx" ON "Artifact"("routine", "name", "storedAt");

-- CreateIndex
CREATE INDEX "Artifact_sha256_idx" ON "Artifact"("sha256");

-- CreateIndex
CREATE UNIQUE INDEX "Content_sha256_key" ON "Content"("sha256");

-- CreateIndex
CREATE INDEX "Content_usedAt_idx" ON "Content"("usedAt");

-- AddForeignKey
ALTER TABLE "Artifact" ADD CONSTRAINT "Artifact_runId_fkey" FOREIGN KEY ("runId") REFERENCES "Run"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ContentChunk" ADD CONSTRAINT "ContentChunk_contentId_fkey" FOREIGN KEY ("contentId") REFERENCES "Content"("id") ON DELETE CASCADE ON UPDATE CASCADE;
