package org.loops.dsl.validator.assembly;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.loops.dsl.arch.Bank;
import org.loops.dsl.arch.Condition;
import org.loops.dsl.arch.PointerEffect;
import org.loops.dsl.arch.Port;
import org.loops.dsl.machine.AssemblyListing;
import org.loops.dsl.machine.CodeHints;
import org.loops.dsl.machine.Operand;
import org.loops.dsl.term.Outcome;
import org.loops.dsl.term.Term;
import org.loops.dsl.validator.assembly.LoopNest.Loop;
import org.loops.dsl.validator.execution.Frontier;
import org.loops.dsl.validator.execution.HeldValue;
import org.loops.dsl.validator.execution.Location;
import org.loops.dsl.validator.execution.Path;
import org.loops.dsl.validator.execution.Point;
import org.loops.dsl.validator.execution.Position;
import org.loops.dsl.validator.execution.Symbols;
import org.loops.dsl.validator.execution.Unproved;
import org.loops.dsl.validator.product.Lockstep;
import org.loops.dsl.validator.tree.Ports;

/**
 * One function of the text, as the target of a proof. Each position ends in a line's number and in
 * what is done there, so paths meet only at the same place. Trusted.
 */
final class AssemblyProgram implements Lockstep.Program {
  private static final int BEFORE = 0;
  private static final int AT = 1;
  private static final int OUTSIDE = -1;

  private final Machine machine;
  private final Stack stack;
  private final ReadOnlyData constants;
  private final Linkage calls;
  private final Blocks blocks;
  private final LoopNest nest;
  private final LiveRegisters live;
  private final SourceLoops sourceLoops;
  private final boolean makesCalls;
  private final Map<Position, List<Location>> scratch = new HashMap<>();
  private final Map<Integer, List<Condition>> conditions = new HashMap<>();

  /** How often the loops that probe and clear the stack may still repeat. */
  private long rounds;

  AssemblyProgram(
      Machine machine,
      Stack stack,
      ReadOnlyData constants,
      Linkage calls,
      Blocks blocks,
      SourceLoops sourceLoops,
      CodeHints.OfFunction hints) {
    this.machine = machine;
    this.stack = stack;
    this.constants = constants;
    this.calls = calls;
    this.blocks = blocks;
    this.nest = new LoopNest(blocks, hints.loops());
    this.live = new LiveRegisters(machine, blocks, calls);
    this.sourceLoops = sourceLoops;
    this.makesCalls =
        IntStream.range(0, blocks.count())
            .anyMatch(block -> blocks.get(block).lines().stream().anyMatch(blocks::isCall));
    this.rounds = 2 * hints.stack().depth();
  }

  @Override
  public Point enter(Path path, Symbols inputs) {
    calls.enter(path, inputs);
    return start(blocks.entry(), OUTSIDE, path);
  }

  /** The head of the next loop that starts at a block, or else its code. */
  private Point start(int block, int outerLoop, Path path) {
    Optional<Loop> loop = nest.startingAt(block, outerLoop).filter(each -> each.header() == block);
    return loop.isPresent() ? head(loop.get(), path) : code(block, 0);
  }

  private Point head(Loop loop, Path path) {
    scratch.computeIfAbsent(loop.position(), key -> live.scratch(loop)).forEach(path::clear);
    List<Condition> bools = conditions.computeIfAbsent(loop.header(), live::conditionsAt);
    bools.forEach(
        each ->
            path.set(machine.side.location(each), machine.read(path, new Operand.Test(each), 1)));
    Blocks.Block header = blocks.get(loop.header());
    return new Point.Head(
        loop.position().child(-1).child(header.first()).child(BEFORE),
        Machine.origin(header.lines().get(0)),
        latch(loop).position(),
        (entered, next) -> {
          bools.forEach(each -> assumeNoted(each, entered));
          next.add(start(loop.header(), loop.number(), entered), entered);
        },
        sourceLoops.names(loop.number()),
        state -> calls.conjectures(state, makesCalls),
        Optional.empty(),
        location -> live.isLiveAt(loop.header(), location));
  }

  /**
   * A bool of the source may be in several flags, and no one location. So every way to a head notes
   * such a condition in a location of its own, which an invariant can speak of.
   */
  private void assumeNoted(Condition condition, Path path) {
    Term noted = path.read(machine.side.location(condition), 1);
    machine
        .logic
        .assumptions()
        .add(path.guard(), noted.equalTo(machine.read(path, new Operand.Test(condition), 1)));
  }

  private Point latch(Loop loop) {
    return new Point.Code(
        loop.position()
            .child(Integer.MAX_VALUE)
            .child(blocks.get(loop.header()).first())
            .child(BEFORE),
        (path, next) -> next.add(head(loop, path), path));
  }

  private Position position(int block, int line, int what) {
    return nest.position(block).child(blocks.get(block).first() + line).child(what);
  }

  /** Runs a block from that one of its lines, up to its end or to what the source must share. */
  private Point code(int block, int from) {
    List<AssemblyListing.Line> lines = blocks.get(block).lines();
    return new Point.Code(
        position(block, from, BEFORE),
        (path, next) -> {
          for (int index = from;
              index < lines.size() && !blocks.isJump(lines.get(index));
              index++) {
            Optional<Point> stop = run(block, index, path);
            if (stop.isPresent()) {
              next.add(stop.get(), path);
              return;
            }
          }
          leave(block, path, next);
        });
  }

  private Optional<Point> run(int block, int index, Path path) {
    machine.logic.budget().spend(1);
    AssemblyListing.Line line = blocks.get(block).lines().get(index);
    if (blocks.isReturn(line)) {
      calls.requireCaller(path, execution(path, line).runReturn(), Machine.origin(line));
      return Optional.of(
          new Point.End(
              position(block, index, AT), Machine.origin(line), last -> calls.leave(last, line)));
    }
    if (blocks.isCall(line)) {
      return Optional.of(calls.call(line, position(block, index, AT), after(block, index)));
    }
    if (Ports.isExternal(line.row())
        && machine.target.pointerEffect(line.row()) == PointerEffect.OTHER) {
      return Optional.of(external(line, position(block, index, AT), after(block, index)));
    }
    if (Linkage.namesMmx(line)) {
      calls.useMmx(path);
    }
    execution(path, line).run(flag -> live.isLiveAfter(block, index, flag));
    return Optional.empty();
  }

  private Point after(int block, int index) {
    return index + 1 < blocks.get(block).lines().size()
        ? code(block, index + 1)
        : new Point.Code(position(block, index, AT + 1), (path, next) -> leave(block, path, next));
  }

  /** An instruction that asks the processor or tells it something is like a call. */
  private Point external(AssemblyListing.Line line, Position position, Point after) {
    return new Point.Call(
        position,
        Machine.origin(line),
        Ports.name(line.row()),
        path -> {
          Map<Object, HeldValue> arguments = new LinkedHashMap<>();
          execution(path, line)
              .inputs()
              .forEach(
                  input -> arguments.put(Ports.argument(arguments.size()), HeldValue.of(input)));
          arguments.put(Symbols.MEMORY, HeldValue.of(machine.memory(path)));
          return arguments;
        },
        (path, symbols) -> {
          List<Outcome.Result> results = new ArrayList<>();
          for (Port port : line.row().outputs()) {
            results.add(
                new Outcome.Result(
                    symbols.word(Ports.output(results.size()), port.bits()), Term.TRUE));
          }
          execution(path, line).write(results);
          path.set(machine.memory, symbols.array(Symbols.MEMORY));
          return after;
        },
        false);
  }

  private Execution execution(Path path, AssemblyListing.Line line) {
    return new Execution(machine, stack, constants, path, line);
  }

  private void leave(int block, Path path, Frontier next) {
    List<Integer> successors = blocks.get(block).successors();
    Term taken =
        successors.size() == 1
            ? Term.FALSE
            : blocks
                .get(block)
                .last()
                .jumps(
                    word -> machine.read(path, word, machine.target.bits(Bank.GENERAL)),
                    test -> machine.read(path, test, 1));
    if (successors.size() > 1) {
      follow(block, successors.get(0), path.branch(taken), taken.isConstant(), next);
    }
    follow(block, Iterables.getLast(successors), path, taken.isConstant(), next);
  }

  /** A loop that the source does not have is run to its end, so constants must decide it. */
  private void follow(int from, int to, Path path, boolean isDecided, Frontier next) {
    if (path.guard().isNever()) {
      return;
    }
    Optional<Loop> repeated = nest.repeatedBy(from, to).filter(each -> each.header() == to);
    if (repeated.isEmpty() && nest.goesBack(from, to) && (!isDecided || rounds-- <= 0)) {
      throw new Unproved(
          Machine.origin(blocks.get(from).last()), "may repeat where the source has no loop");
    }
    next.add(repeated.isPresent() ? latch(repeated.get()) : start(to, OUTSIDE, path), path);
  }
}
