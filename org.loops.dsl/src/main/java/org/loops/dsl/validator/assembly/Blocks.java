package org.loops.dsl.validator.assembly;

import com.google.common.collect.Iterables;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.loops.dsl.arch.PointerEffect;
import org.loops.dsl.arch.Target;
import org.loops.dsl.machine.AssemblyListing;
import org.loops.dsl.machine.Operand;
import org.loops.dsl.validator.execution.Unproved;

/**
 * The control-flow graph of the lines that can be reached from an entry, without entering a call.
 * The blocks are numbered in the order of the text. Trusted.
 */
final class Blocks {
  /**
   * The lines from {@code first} on. With two successors, the one that is jumped to comes first.
   */
  record Block(int first, List<AssemblyListing.Line> lines, List<Integer> successors) {
    AssemblyListing.Line last() {
      return Iterables.getLast(lines);
    }
  }

  private final AssemblyListing text;
  private final Target target;
  private final List<Block> blocks = new ArrayList<>();
  private final int entry;

  Blocks(AssemblyListing text, int start, Target target) {
    this.text = text;
    this.target = target;
    TreeSet<Integer> leaders = new TreeSet<>(Set.of(start));
    Deque<Integer> pending = new ArrayDeque<>(leaders);
    while (!pending.isEmpty()) {
      int line = pending.remove();
      while (!isTransfer(line) && !leaders.contains(line + 1)) {
        line++;
      }
      next(line).stream().filter(leaders::add).forEach(pending::add);
    }
    List<Integer> firsts = List.copyOf(leaders);
    for (int first : firsts) {
      int limit = Optional.ofNullable(leaders.higher(first)).orElse(text.code().size());
      int last = first;
      while (!isTransfer(last) && last + 1 < limit) {
        last++;
      }
      List<Integer> successors =
          next(last).stream().map(line -> Collections.binarySearch(firsts, line)).toList();
      blocks.add(new Block(first, text.code().subList(first, last + 1), successors));
    }
    this.entry = firsts.indexOf(start);
  }

  int entry() {
    return entry;
  }

  Stream<AssemblyListing.Line> lines() {
    return IntStream.range(0, count()).boxed().flatMap(block -> get(block).lines().stream());
  }

  int count() {
    return blocks.size();
  }

  Block get(int number) {
    return blocks.get(number);
  }

  boolean isCall(AssemblyListing.Line line) {
    return target.pointerEffect(line.row()) == PointerEffect.CALL;
  }

  boolean isReturn(AssemblyListing.Line line) {
    return target.pointerEffect(line.row()) == PointerEffect.RETURN;
  }

  boolean isJump(AssemblyListing.Line line) {
    return line.destination().isPresent() && !isCall(line);
  }

  private boolean isTransfer(int line) {
    return isJump(text.code().get(line)) || isReturn(text.code().get(line));
  }

  private List<Integer> next(int number) {
    AssemblyListing.Line line = text.code().get(number);
    if (!isJump(line)) {
      return isReturn(line) ? List.of() : List.of(number + 1);
    }
    if (!(line.destination().get() instanceof Operand.Label label)) {
      throw new Unproved(Machine.origin(line), "jumps out of the file");
    }
    return line.inputs().get(0) instanceof Operand.Test
        ? List.of(label.block(), number + 1)
        : List.of(label.block());
  }
}
