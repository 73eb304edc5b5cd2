package org.loops.dsl.lowering.vector.plan;

import com.google.common.collect.LinkedHashMultiset;
import com.google.common.collect.Multiset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.ir.Site;
import org.loops.dsl.lowering.vector.legality.Iteration;

/**
 * Explains why a block does not fit the vector registers.
 *
 * @param free how many of them the loop may use
 * @param all how many there are
 */
record RegisterReport(BlockCode.Estimate block, int free, int all, Iteration iteration) {

  /** Adds what is live at the fullest point, and what would help. */
  Diagnostic explain(Site loop, Code code, String subject) {
    Multiset<String> named = LinkedHashMultiset.create(block.live());
    List<String> parts = new ArrayList<>();
    named.forEachEntry(
        (name, count) ->
            parts.add("`" + name + "`" + (count == 1 ? "" : " (" + count + " of them)")));
    int others = block.registers() - named.size();
    if (others > 0) {
      parts.add(others == 1 ? "a value without a name" : others + " values without names");
    }
    String message =
        "%s needs %d vector registers, but only %d are free; live at once are %s"
            .formatted(subject, block.registers(), Math.max(0, free), String.join(", ", parts));
    Diagnostic diagnostic = loop.diagnostic(code, message);
    if (block.registers() <= all) {
      return diagnostic.cure(
          "`#spill` %d of the vectors that are live around the loop, and `#unspill` them afterwards"
              .formatted(block.registers() - free));
    }
    iteration
        .reductions()
        .forEach(each -> named.elementSet().remove(each.variable().variable().wholeName()));
    if (!named.isEmpty() && iteration.search().isEmpty() && iteration.filters().isEmpty()) {
      String most = Collections.max(named.elementSet(), Comparator.comparingInt(named::count));
      return diagnostic.cure(
          "keep values such as `%s` in `stack` variables, which a vector loop may hold in the frame"
              .formatted(most));
    }
    return diagnostic.cure(
        iteration.reductions().isEmpty()
            ? "use each value sooner after it is computed"
            : "each reduction holds a register, so move some of them to a second loop");
  }
}
