var<workgroup> cl_vote: atomic<u32>;

// Whether any invocation of the group wants to go on. Each vote has a new number, so none needs clearing.
fn cl_any_item(ballot: u32, wanted: bool) -> bool {
  if (wanted) { atomicStore(&cl_vote, ballot); }
  return workgroupUniformLoad(&cl_vote) == ballot;
}

// Whether some loop of the launch has passed the step limit. The first to do so leaves its number for the host.
fn cl_stopped(loop_number: u32, is_past_limit: bool) -> bool {
  if (atomicLoad(&status[0]) != 0u) { return true; }
  if (is_past_limit) { atomicStore(&status[0], loop_number + 1u); }
  return is_past_limit;
}

var<private> cl_steps: u32;

// Counts a loop turn, and looks at the flag once in 1024. After a stop the count stays, so every later call looks.
fn cl_out_of_steps(loop_number: u32, limit: u32) -> bool {
  if ((cl_steps & 1023u) == 1023u) {
    if (cl_stopped(loop_number, cl_steps + 1u >= limit)) { return true; }
  }
  cl_steps++;
  return false;
}

var<workgroup> cl_stop: atomic<u32>;

// The same answer for the whole group, which must leave a loop with a barrier together.
fn cl_group_stopped(loop_number: u32, is_past_limit: bool) -> bool {
  if (cl_stopped(loop_number, is_past_limit)) { atomicStore(&cl_stop, 1u); }
  return workgroupUniformLoad(&cl_stop) != 0u;
}
