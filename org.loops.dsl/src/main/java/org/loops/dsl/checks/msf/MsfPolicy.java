package org.loops.dsl.checks.msf;

import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.ir.Operator;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;

/**
 * Where the compiler and the checker differ. The compiler asks only that a value is an msf, and the
 * checker that the msf has been updated for every branch since it was made:
 *
 * <pre>
 * ms = #init_msf();
 * if (c) { x = #protect(x, ms); } // It compiles, but `loopc ct --sct` refuses it.
 * </pre>
 *
 * @param word the type of an msf on the target
 */
record MsfPolicy(boolean isChecker, Type.Word word) {
  Code misuse() {
    return isChecker ? Code.INEXACT_MSF : Code.STALE_MSF;
  }

  Code wrongStorage() {
    return isChecker ? Code.INEXACT_MSF : Code.WRONG_STORAGE;
  }

  /** Whether an msf is lost once it has missed the update for a branch. */
  boolean needsEveryUpdate() {
    return isChecker;
  }

  /**
   * Whether conditions are compared by value. Then {@code !(a < b)} repeats {@code a >= b}, and a
   * store may change what a load gives. jasmin-ct compares their spelling.
   */
  boolean comparesByValue() {
    return !isChecker;
  }

  /** The checker reports a wrong storage at once, and then goes on as if it were right. */
  boolean canHold(Variable variable) {
    return isChecker
        || (variable.storage() == Storage.REG
            && variable.type() instanceof Type.Word own
            && own.bits() == word.bits());
  }

  /** Whether it is an error that the statement writes an msf to the target. */
  boolean refuses(Place target, Statement statement) {
    if (target instanceof Place.Discard) {
      return isChecker && !statement.is(Operator.Kind.INIT_MSF);
    }
    return isChecker
        ? !target.hasStorage(Storage.REG)
        : statement instanceof Statement.Operation
            && !(target instanceof Place.Var whole && canHold(whole.variable()));
  }
}
