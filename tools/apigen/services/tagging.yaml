model: resourcegroupstaggingapi
title: Resource Groups Tagging
operations: [GetResources]
