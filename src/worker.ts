// `sloppynet/worker`: import it in a worker to expose the library there through Comlink.
// Such a worker can also serve in a pool. It listens from its first tick, so no early call is lost.

import { expose } from "comlink";
import { platform } from "#platform";
import * as library from "./library.ts";
import { registerLiveArguments } from "./pool/live-arguments.ts";
import { hostTasks } from "./pool/tasks.ts";
import { STUDY_TASKS } from "./study/tasks.ts";

registerLiveArguments();
expose({ ...library, ...hostTasks(STUDY_TASKS) }, platform.parent());
