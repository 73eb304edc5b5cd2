package org.loops.dsl.tests.secrets;

import org.loops.dsl.checks.secrets.Policy;

/** The three modes, each with jasmin-ct's option and the generated programs that suit it. */
enum Mode {
  DEFAULT(Policy.DEFAULT, "--after=typing"),
  DOIT(Policy.DOIT, "--doit"),
  SPECULATIVE(Policy.SPECULATIVE, "--sct");

  @SuppressWarnings("ImmutableEnumChecker") // A record of four booleans.
  final Policy policy;

  final String option;

  Mode(Policy policy, String option) {
    this.policy = policy;
    this.option = option;
  }

  String program(long seed, RandomFlows.Dialect dialect) {
    return RandomFlows.program(seed, policy.speculative(), dialect);
  }
}
