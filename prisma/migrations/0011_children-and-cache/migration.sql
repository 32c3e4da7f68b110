-- CreateTable
CREATE TABLE "RunAccount" (
    "runId" TEXT NOT NULL,
    "unit" TEXT NOT NULL,
    "rootId" TEXT NOT NULL,
    "path" TEXT[],
    "budget" DOUBLE PRECISION NOT NULL,
    "spent" DOUBLE PRECISION NOT NULL,
    "held" DOUBLE PRECISION NOT NULL,

    CONSTRAINT "RunAccount_pkey" PRIMARY KEY ("runId","unit")
);

-- CreateTable
CREATE TABLE "CachedOutput" (
    "key" TEXT NOT NULL,
    "sealed" TEXT NOT NULL,
    "expiresAt" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "CachedOutput_pkey" PRIMARY KEY ("key")
);

-- CreateIndex
CREATE INDEX "RunAccount_rootId_idx" ON "RunAccount"("rootId");

-- CreateIndex
CREATE INDEX "CachedOutput_expiresAt_idx" ON "CachedOutput"("expiresAt");

-- AddForeignKey
ALTER TABLE "RunAccount" ADD CONSTRAINT "RunAccount_runId_fkey" FOREIGN KEY ("runId") REFERENCES "Run"("id") ON DELETE CASCADE ON UPDATE CASCADE;
