-- AlterTable
ALTER TABLE "Run" ADD COLUMN     "environment" TEXT NOT NULL DEFAULT 'development';

-- CreateTable
CREATE TABLE "Secret" (
    "environment" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "sealed" TEXT,
    "setBy" TEXT NOT NULL,
    "setAt" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "Secret_pkey" PRIMARY KEY ("environment","name")
);
