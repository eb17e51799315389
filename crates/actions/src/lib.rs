//! The action table, the policy and the gate.
