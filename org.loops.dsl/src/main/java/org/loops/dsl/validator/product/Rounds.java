package org.loops.dsl.validator.product;

import com.google.common.collect.Iterables;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.SetMultimap;
import com.google.common.graph.Traverser;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import org.loops.dsl.term.Op;
import org.loops.dsl.term.Term;
import org.loops.dsl.validator.execution.HeldValue;
import org.loops.dsl.validator.logic.ByteArrays;
import org.loops.dsl.validator.logic.ByteArrays.Write;

/**
 * Where the unknowns of an {@link IterationOutline} have their values from. Each stands for what a
 * location held on entry to an inner loop, or after a round of it. Trusted.
 */
final class Rounds {
  private final ByteArrays arrays;
  private final SetMultimap<Term, Term> origins = LinkedHashMultimap.create();
  private final Map<Term, Integer> lengths = new HashMap<>();

  Rounds(ByteArrays arrays) {
    this.arrays = arrays;
  }

  void add(HeldValue unknown, HeldValue origin) {
    origins.put(unknown.term(), origin.term());
    lengths.put(unknown.term(), unknown.bytes());
  }

  /** There are none if it is not such an unknown. */
  Set<Term> origins(Term term) {
    return origins.get(term);
  }

  /** All that the terms depend on in any round, if the way through the loops is given. */
  Iterable<Term> parts(List<Term> terms) {
    return Traverser.forGraph(this::inputs).breadthFirst(terms);
  }

  private List<Term> inputs(Term term) {
    if (!ByteArrays.isLoad(term) || origins.isEmpty()) {
      return Lists.newArrayList(Iterables.concat(term.operands(), origins.get(term)));
    }
    Term array = term.operand(0);
    Term offset = term.operand(1);
    int bytes = term.bits() / Byte.SIZE;
    List<Term> inputs = new ArrayList<>(List.of(offset));
    BiConsumer<Term, Term> load = (from, at) -> arrays.load(from, at, bytes).ifPresent(inputs::add);
    Optional<Write> write = arrays.lastWrite(array);
    if (write.isPresent()) {
      inputs.addAll(List.of(write.get().offset(), write.get().content()));
      load.accept(write.get().before(), offset);
    } else if (array.op() == Op.SELECT) {
      inputs.add(array.operand(0));
      array.operands().subList(1, 3).forEach(side -> load.accept(side, offset));
    } else if (lengths.getOrDefault(array, 0) == 0) {
      inputs.add(array);
    } else if (offset.isConstant()) {
      origins.get(array).forEach(origin -> load.accept(origin, offset));
    } else {
      // A safe source stays within the array.
      for (int at = 0; at < lengths.get(array); at += bytes) {
        load.accept(array, Term.constant(at, offset.bits()));
      }
    }
    return inputs;
  }
}
