// The pool's own worker: only the tasks, so that it starts quickly.

import { expose } from "comlink";
import { platform } from "#platform";
import { hostTasks } from "./pool/tasks.ts";
import { STUDY_TASKS } from "./study/tasks.ts";

expose(hostTasks(STUDY_TASKS), platform.parent());
