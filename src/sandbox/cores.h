#pragma once

/* Cores that this process can keep busy: its affinity, or its container's CPU quota if less. */
unsigned cores_available(void);
