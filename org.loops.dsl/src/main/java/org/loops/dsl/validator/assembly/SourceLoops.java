package org.loops.dsl.validator.assembly;

import com.google.common.base.Equivalence;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Statement;

/**
 * Gives the source's loops the shape of the text's, so that both sides branch on the same terms. It
 * rewrites {@code while (c) { s }} as {@code if c { while { s } (c) }}, which means the same,
 * wherever a hint asks for it. Trusted.
 */
final class SourceLoops {
  private final Set<Integer> rotated;
  private final IdentityHashMap<Statement, Integer> numbers = new IdentityHashMap<>();
  private final Map<Integer, Set<Object>> names = new HashMap<>();
  private final Function function;

  SourceLoops(Function original, Set<Integer> rotated) {
    this.rotated = rotated;
    this.function = original.withBody(rewritten(original.body()));
  }

  Function function() {
    return function;
  }

  /** What the head of the loop of that number is known by. */
  Set<Object> names(int number) {
    return names.getOrDefault(number, Set.of());
  }

  private List<Statement> rewritten(List<Statement> block) {
    return block.stream()
        .map(
            each ->
                each instanceof Statement.While loop
                    ? rewritten(loop)
                    : each.withBlocks(this::rewritten))
        .toList();
  }

  private Statement rewritten(Statement.While loop) {
    numbers.putIfAbsent(loop, numbers.size());
    int number = numbers.get(loop);
    List<Statement> before = rewritten(loop.before());
    List<Statement> body = rewritten(loop.body());
    boolean rotates = before.isEmpty() && rotated.contains(number);
    Statement result =
        rotates
            ? loop.with(body, loop.condition(), List.of())
            : loop.with(before, loop.condition(), body);
    names.computeIfAbsent(number, key -> new HashSet<>()).add(Equivalence.identity().wrap(result));
    return rotates
        ? new Statement.If(loop.condition(), List.of(result), List.of(), loop.site())
        : result;
  }
}
