package org.loops.dsl.frontend.loops;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.frontend.context.Context;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.syntax.ast.ExitStep;

/**
 * Reads {@code break} and {@code continue} as exits. A loop that has a {@code break} is put in a
 * labelled block, and so is a body that has a {@code continue}.
 */
public final class LoopExits {
  /** Where the exits of one loop lead. */
  public record Labels(Statement.Label afterLoop, Statement.Label afterIteration) {
    public Labels() {
      this(new Statement.Label(), new Statement.Label());
    }
  }

  private final Context context;
  private final Set<Statement.Label> used = new HashSet<>();

  /** The innermost comes first. A quantified loop has no labels. */
  private final Deque<Optional<Labels>> loops = new ArrayDeque<>();

  public LoopExits(Context context) {
    this.context = context;
  }

  public <T> T inside(Optional<Labels> loop, Supplier<T> work) {
    loops.push(loop);
    try {
      return work.get();
    } finally {
      loops.pop();
    }
  }

  public Statement exit(ExitStep step, Site site) {
    String word = "`" + step.getWord() + "`";
    context.extension(site.span(), word);
    if (loops.isEmpty()) {
      throw site.refusal(Code.MISPLACED_EXIT, word + " stands in no loop of this function")
          .cure("an inline function cannot leave its caller's loop: return a value to test");
    }
    if (loops.element().isEmpty()) {
      throw site.refusal(Code.MISPLACED_EXIT, word + " cannot stand in a quantified loop")
          .cure("its condition says where it stops; a for-each loop can have a " + word);
    }
    Labels labels = loops.element().get();
    return exit(
        step.getWord().equals("break") ? labels.afterLoop() : labels.afterIteration(), site);
  }

  public Statement exit(Statement.Label label, Site site) {
    used.add(label);
    return new Statement.Exit(label, site.bare());
  }

  public boolean isUsed(Statement.Label label) {
    return used.contains(label);
  }

  /** The block, under that label if an exit leads there. */
  public List<Statement> labelled(Statement.Label label, List<Statement> block, Site site) {
    return used.remove(label) ? List.of(new Statement.Labelled(label, block, site.bare())) : block;
  }
}
