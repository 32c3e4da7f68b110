title: Delivery pipeline
group: Delivery pipeline
uses: [context-snapshot, pr-description-check, user-stories, config-validator, security-audit, dependency-baseline, api-contract-guard, api-docs, rollback-check, deployment-sentinel, api-tests]
needs: [Git]
