package org.loops.dsl.machine;

import com.google.common.collect.ListMultimap;
import java.util.List;
import org.loops.dsl.arch.Register;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Variable;

/**
 * What the allocator knows before one instruction, and a debugger will want to.
 *
 * @param statement the one that is under way, which a move that was put off does not belong to
 * @param registers those that hold each variable, without what that statement has written so far
 * @param copiedBits the width of the instruction if it is a copy, and else 0
 */
public record Holdings(
    Site statement, Stage stage, ListMultimap<Variable, Register> registers, int copiedBits) {
  /** Asks the allocator for them. */
  public interface Listener {
    /** The variables that matter at that place. */
    List<Variable> wanted(String function, Site statement, Stage stage);

    /** Gives the site that the instruction is to have from now on. */
    Site allocated(Site site, Holdings before);
  }

  /** How far the function or the statement has come. */
  public enum Stage {
    ENTRY,
    BEFORE_STORES,
    AFTER_STORE,
    RETURN
  }
}
