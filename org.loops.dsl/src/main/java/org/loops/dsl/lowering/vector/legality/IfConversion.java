package org.loops.dsl.lowering.vector.legality;

import com.google.common.collect.Sets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.loops.dsl.flow.Liveness;
import org.loops.dsl.ir.Effects;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.lowering.vector.graph.Node;

/**
 * Reads a branch of a filter as straight-line code. Both sides run, and each variable then chooses
 * between what they have left in it.
 *
 * @param handedOn the variables that may keep their values from the iteration before
 * @param isOwn says of an array whether it outlives the iteration
 */
record IfConversion(
    SegmentReader reader, Set<Variable> handedOn, Liveness liveness, Predicate<Variable> isOwn) {

  void read(Statement.If branch) {
    Site site = branch.site();
    Node condition = reader.expressionsAt(site).of(branch.condition());
    Map<Variable, Node> values = reader.variables.values();
    Sets.intersection(Effects.within(branch).writes(), handedOn)
        .forEach(each -> values.computeIfAbsent(each, absent -> reader.atStart(each, site)));
    Map<Variable, Node> before = new LinkedHashMap<>(values);
    Map<Variable, Node> then = new LinkedHashMap<>();
    reader.filters.branch(
        condition,
        () -> {
          side(branch, condition, branch.then());
          then.putAll(values);
          values.clear();
          values.putAll(before);
        },
        () -> side(branch, reader.graph.not(condition), branch.otherwise()));
    // What only one side sets is read only where that has run.
    then.forEach(
        (variable, value) ->
            values.merge(
                variable,
                value,
                (otherwise, own) -> reader.graph.select(condition, own, otherwise)));
  }

  private void side(Statement.If branch, Node condition, List<Statement> block) {
    List<Variable> arrays =
        Effects.within(block).writes().stream()
            .filter(Variable::isArray)
            .filter(each -> isOwn.test(each) || liveness.after(branch).contains(each))
            .toList();
    reader.views.requireSameAfter(arrays, () -> reader.readUnder(condition, block), branch.site());
  }
}
