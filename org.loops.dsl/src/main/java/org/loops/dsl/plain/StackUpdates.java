package org.loops.dsl.plain;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.flow.Liveness;
import org.loops.dsl.ir.Effects;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Rewriter;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Values;
import org.loops.dsl.ir.Variable;

/**
 * jasminc may give each value of a {@code stack} word a slot of its own, and then cannot update the
 * word in place. That happens to a value between two writes in a block that the word outlives. An
 * array has one slot, so such a word becomes an array of one cell. Since jasminc is sometimes
 * lucky, this is only for a function that lowering has changed anyway.
 */
final class StackUpdates {
  /** The declarations of those words. */
  private final Set<Span> words = new HashSet<>();

  StackUpdates(Program expanded) {
    for (Function function : expanded.functions()) {
      Liveness liveness = new Liveness(function);
      for (Statement compound : Statement.flatten(function.body())) {
        if (liveness.isNeeded(compound)) {
          compound.blocks().forEach(block -> find(block, liveness.after(compound)));
        }
      }
    }
  }

  private void find(List<Statement> block, Set<Variable> outliving) {
    Set<Variable> written = new HashSet<>();
    for (Statement statement : block) {
      statement.blocks().forEach(nested -> written.removeAll(Effects.within(nested).writes()));
      for (Place target : statement.targets()) {
        if (target instanceof Place.Var word
            && isStackWord(word.variable())
            && !written.add(word.variable())
            && outliving.contains(word.variable())
            && statement.effects().reads().contains(word.variable())) {
          words.add(word.variable().declaration());
        }
      }
    }
  }

  private static boolean isStackWord(Variable variable) {
    return variable.storage() == Storage.STACK && variable.type() instanceof Type.Word;
  }

  /** A slice can be put back only at an index that is known to be the same, as no cell is. */
  private static boolean startsSlice(Variable word, Function function) {
    return Statement.flatten(function.body()).stream()
        .flatMap(statement -> statement.targets().stream())
        .anyMatch(target -> target instanceof Place.Slice && target.mentions(word));
  }

  Function rewrite(Function function) {
    Map<Variable, Variable> arrays = new HashMap<>();
    for (Variable each : words.isEmpty() ? Set.<Variable>of() : function.variables()) {
      if (isStackWord(each)
          && words.contains(each.declaration())
          && !startsSlice(each, function)
          && !function.parameters().contains(each)
          && !function.returned().contains(each)) {
        Type array = new Type.Array(Type.Word.of(((Type.Word) each.type()).bits()), 1);
        arrays.put(each, each.copy(each.name() + "_cell", array, Storage.STACK));
      }
    }
    Rewriter inCells =
        new Rewriter() {
          @Override
          public Expr expr(Expr node) {
            return node instanceof Place place ? target(place) : node.map(this);
          }

          @Override
          public Place target(Place place) {
            if (place instanceof Place.Var word && arrays.containsKey(word.variable())) {
              Variable array = arrays.get(word.variable());
              return new Place.Element(
                  array, Values.ZERO, (Type.Word) word.type(), true, false, word.span());
            }
            return place.map(this);
          }
        };
    return arrays.isEmpty() ? function : function.withBody(inCells.block(function.body()));
  }
}
