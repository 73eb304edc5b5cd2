package org.loops.dsl.validator.assembly;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.loops.dsl.arch.Condition;
import org.loops.dsl.arch.Flag;
import org.loops.dsl.arch.Port;
import org.loops.dsl.arch.Register;
import org.loops.dsl.machine.AssemblyListing;
import org.loops.dsl.machine.Operand;
import org.loops.dsl.validator.execution.Location;

/**
 * Which registers and flags may still be read, as bits of a word. Untrusted: what it calls dead is
 * made junk, which can only fail a proof.
 */
final class LiveRegisters {
  private final Machine machine;
  private final Blocks blocks;
  private final Linkage calls;
  private final Set<Condition> tested = new LinkedHashSet<>();
  private final long[] written;
  private final long[] atStart;
  private final long[][] after;

  LiveRegisters(Machine machine, Blocks blocks, Linkage calls) {
    this.machine = machine;
    this.blocks = blocks;
    this.calls = calls;
    this.written = new long[blocks.count()];
    this.atStart = new long[blocks.count()];
    this.after = new long[blocks.count()][];
    long[][] reads = new long[blocks.count()][];
    long[][] writes = new long[blocks.count()][];
    for (int block = 0; block < after.length; block++) {
      List<AssemblyListing.Line> lines = blocks.get(block).lines();
      reads[block] = lines.stream().mapToLong(this::reads).toArray();
      writes[block] = lines.stream().mapToLong(this::writes).toArray();
      written[block] = Arrays.stream(writes[block]).reduce(0, (one, other) -> one | other);
      after[block] = new long[lines.size()];
    }
    for (boolean changed = true; changed; ) {
      changed = false;
      for (int block = after.length - 1; block >= 0; block--) {
        long live = 0;
        for (int next : blocks.get(block).successors()) {
          live |= atStart[next];
        }
        for (int line = after[block].length - 1; line >= 0; line--) {
          after[block][line] = live;
          live = (live & ~writes[block][line]) | reads[block][line];
        }
        changed |= live != atStart[block];
        atStart[block] = live;
      }
    }
  }

  boolean isLiveAfter(int block, int line, Flag flag) {
    return (after[block][line] & bit(flag)) != 0;
  }

  boolean isLiveAt(int block, Location location) {
    return (~atStart[block] & bit(location.key())) == 0;
  }

  /** What a loop overwrites and no iteration takes over from the one before. */
  List<Location> scratch(LoopNest.Loop loop) {
    long changed =
        loop.blocks().stream()
            .mapToLong(block -> written[block])
            .reduce(0, (one, other) -> one | other);
    return Stream.concat(machine.target.registers().stream(), machine.target.flags().stream())
        .filter(key -> (changed & ~atStart[loop.header()] & bit(key)) != 0)
        .map(machine.side::location)
        .toList();
  }

  /**
   * The conditions on several flags that may be tested after a block starts, as the flags are then.
   */
  List<Condition> conditionsAt(int block) {
    return tested.stream()
        .filter(each -> (~atStart[block] & bits(new Operand.Test(each))) == 0)
        .toList();
  }

  private long reads(AssemblyListing.Line line) {
    long reads = bit(machine.target.stackPointer());
    List<Operand> inputs = line.inputs();
    if (blocks.isCall(line)) {
      inputs = Lists.transform(calls.arguments(line), Contract.Slot::place);
    } else if (blocks.isReturn(line)) {
      inputs = new ArrayList<>(calls.usedByCaller());
      inputs.removeAll(line.outputs());
      inputs.addAll(line.inputs());
      reads |= calls.flagsAtReturn().stream().mapToLong(this::bit).sum();
    }
    for (Operand input : inputs) {
      reads |= bits(input);
      if (input instanceof Operand.Test test && test.condition().flagsRead().size() > 1) {
        tested.add(test.condition());
      }
    }
    for (Port port : line.row().inputs()) {
      reads |= port instanceof Port.InFlag in ? bit(in.flag()) : 0;
    }
    for (Operand output : line.outputs()) {
      reads |= output instanceof Operand.Memory ? bits(output) : 0;
    }
    return reads;
  }

  /** What a narrow write leaves of a register is taken to be of no use. */
  private long writes(AssemblyListing.Line line) {
    long writes = 0;
    for (Object key : blocks.isCall(line) ? calls.clobbered(line) : line.row().flagsWritten()) {
      writes |= bit(key);
    }
    for (Operand output : line.outputs()) {
      writes |= output instanceof Operand.Physical ? bits(output) : 0;
    }
    return writes;
  }

  private long bits(Operand operand) {
    if (operand instanceof Operand.Memory memory) {
      return memory.base().map(this::bits).orElse(0L) | memory.index().map(this::bits).orElse(0L);
    }
    if (operand instanceof Operand.Test test) {
      return test.condition().flagsRead().stream().mapToLong(this::bit).sum();
    }
    return operand instanceof Operand.Physical physical ? bit(physical.register()) : 0;
  }

  private long bit(Object key) {
    if (key instanceof Flag flag) {
      return Long.MIN_VALUE >>> flag.number();
    }
    return key instanceof Register register ? 1L << register.number() : 0;
  }
}
