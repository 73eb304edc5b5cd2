package org.loops.dsl.checks.secrets.code;

import static com.google.common.base.Preconditions.checkState;

import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.loops.dsl.arch.Abi;
import org.loops.dsl.arch.Bank;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.arch.PointerEffect;
import org.loops.dsl.arch.Port;
import org.loops.dsl.arch.Register;
import org.loops.dsl.arch.Target;
import org.loops.dsl.arch.Timing;
import org.loops.dsl.checks.secrets.CallContext;
import org.loops.dsl.checks.secrets.code.MachineCheck.Summary;
import org.loops.dsl.checks.secrets.code.MachineLeak.Channel;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.machine.Block;
import org.loops.dsl.machine.BlockSolver;
import org.loops.dsl.machine.MachineInstruction;
import org.loops.dsl.machine.Opcode;
import org.loops.dsl.machine.Operand;

/**
 * Carries taints through the instructions of one function, as one caller runs it. If the function
 * loads through its first argument's register, the summary has a leak whose mask is that register.
 * Each caller puts its own taint of the register in, and the export function tells if it is secret.
 */
final class TaintFlow {
  private final MachineCheck program;
  private final Target target;
  private final CallContext context;
  private final IdentityHashMap<Site, CallContext> inlined = new IdentityHashMap<>();
  private final Map<Long, MachineLeak> leaks = new LinkedHashMap<>();

  TaintFlow(MachineCheck program, CallContext context) {
    this.program = program;
    this.target = program.target;
    this.context = context;
  }

  Summary through(List<Block> blocks) {
    BlockSolver<Taints> solver = new BlockSolver<>(Taints::copy, Taints::join);
    Map<Integer, Taints> atEnd =
        solver
            .forward(blocks, Taints.onEntry(target), (state, at) -> run(blocks.get(at), state))
            .atEnd();
    List<Taints> returns =
        atEnd.keySet().stream()
            .filter(index -> blocks.get(index).ending() instanceof Block.Leave)
            .map(atEnd::get)
            .toList();
    // A function that never returns leaves its callers as they were.
    Taints atReturn = returns.isEmpty() ? Taints.onEntry(target) : returns.get(0);
    returns.forEach(atReturn::join);
    return new Summary(atReturn, leaks);
  }

  private void run(Block block, Taints state) {
    List<MachineInstruction> code = block.instructions();
    int at = 0;
    while (at < code.size()) {
      MachineInstruction next = code.get(at);
      next.jumpTarget()
          .ifPresent(to -> checkState(block.successors().contains(to), "a jump has no edge"));
      Optional<RegisterSwap> swap = RegisterSwap.startOf(code.subList(at, code.size()));
      if (swap.isPresent()) {
        swap(swap.get(), state);
      } else if (next.callee().isPresent()) {
        call(next, next.callee().get(), state);
      } else if (!(next.opcode() instanceof Opcode.Unwind)) {
        step(next, new FrameWords(code.subList(0, at), target), state);
        if (at > 0 && restoresStackPointer(code.get(at - 1), next)) {
          state.set(target.stackPointer(), 0);
        }
      }
      at += swap.map(each -> each.code().size()).orElse(1);
    }
  }

  /** A processor may have to load the saved stack pointer into another register first. */
  private boolean restoresStackPointer(MachineInstruction load, MachineInstruction copy) {
    return copy.outputs().equals(List.of(new Operand.Physical(target.stackPointer())))
        && copy.inputs().equals(load.outputs())
        && load.inputs().size() == 1
        && load.inputs().get(0) instanceof Operand.Memory slot
        && slot.origin().isEmpty();
  }

  private void swap(RegisterSwap swap, Taints state) {
    long first = state.of(swap.first());
    long second = state.of(swap.second());
    for (MachineInstruction instruction : swap.code()) {
      checkTiming(instruction, first | second);
      instruction.effects().flagsWritten().forEach(flag -> state.set(flag, first | second));
    }
    state.set(swap.first(), second);
    state.set(swap.second(), first);
  }

  private void step(MachineInstruction instruction, FrameWords frame, Taints state) {
    Instruction row = instruction.row();
    long[] inputs = new long[row.inputs().size()];
    long all = 0;
    for (int index = 0; index < inputs.length; index++) {
      inputs[index] =
          read(instruction, row.inputs().get(index), instruction.inputs().get(index), frame, state);
      all |= inputs[index];
      if (row.inputs().get(index) instanceof Port.Tested
          && target.skipsAccesses()
          && !instruction.effects().loads().isEmpty()) {
        leak(Channel.ADDRESS, instruction, instruction.site(), inputs[index]);
      }
    }
    if (instruction.jumpTarget().isPresent()) {
      leak(Channel.BRANCH, instruction, instruction.site(), all);
      return;
    }
    // No variable shares a place with the address that the call has left.
    if (target.pointerEffect(row) != PointerEffect.RETURN) {
      checkTiming(instruction, all);
    }
    long[] outputs = program.dependences.apply(instruction, inputs);
    if (target.pointerEffect(row) == PointerEffect.POP && inputs.length == 0) {
      Arrays.fill(outputs, Taints.SECRET); // Pushed words are not followed.
    }
    write(instruction, outputs, all, frame, state);
  }

  private long read(
      MachineInstruction instruction, Port port, Operand operand, FrameWords frame, Taints state) {
    if (port instanceof Port.InFlag bool) {
      return state.of(bool.flag());
    }
    if (operand instanceof Operand.Test test) {
      return test.condition().flagsRead().stream().mapToLong(state::of).reduce(0, (a, b) -> a | b);
    }
    if (!(operand instanceof Operand.Memory memory)) {
      return operand instanceof Operand.Physical physical ? state.of(physical.register()) : 0;
    }
    // An address without a result is that of a prefetch or a flush, which shows in the cache.
    if (port instanceof Port.Address && !instruction.outputs().isEmpty()) {
      return address(memory, state);
    }
    access(instruction, memory, state);
    if (FrameWords.isWord(memory)) {
      return frame.offset(memory).map(at -> state.ofWord(at, port.bits())).orElse(Taints.SECRET);
    }
    return port instanceof Port.Address || !holdsSecret(memory, instruction) ? 0 : Taints.SECRET;
  }

  /** A flag that changes without being an output may show any input. */
  private void write(
      MachineInstruction instruction, long[] outputs, long inputs, FrameWords frame, Taints state) {
    List<Port> ports = instruction.row().outputs();
    // Stores come first, since their addresses are those of the old registers.
    for (int index = 0; index < outputs.length; index++) {
      if (instruction.outputs().get(index) instanceof Operand.Memory memory) {
        access(instruction, memory, state);
        if (FrameWords.isWord(memory)) {
          state.setWord(frame.offset(memory), ports.get(index).bits(), outputs[index]);
        } else if (memory.origin().isPresent()) {
          store(instruction, memory.origin().get(), outputs[index]);
        }
      }
    }
    instruction.effects().flagsWritten().forEach(flag -> state.set(flag, inputs));
    for (int index = 0; index < outputs.length; index++) {
      if (instruction.outputs().get(index) instanceof Operand.Physical physical) {
        state.set(physical.register(), outputs[index]);
      } else if (ports.get(index) instanceof Port.InFlag bool) {
        state.set(bool.flag(), outputs[index]);
      }
    }
  }

  /** A load is taken as public if the source says so, so no store may put a secret there. */
  private void store(MachineInstruction instruction, Operand.Origin origin, long data) {
    Site statement = origin.statement();
    if (data != 0 && contextOf(statement).storesPublic(origin.place(), statement.span())) {
      note(data, new MachineLeak(Channel.STORE, instruction));
    }
  }

  /** Of the loads that the compiler adds, only constants and the saved stack pointer are public. */
  private boolean holdsSecret(Operand.Memory memory, MachineInstruction load) {
    Operand.Origin origin = memory.origin().orElse(null);
    if (memory.symbol().isPresent()
        || (origin != null && origin.place().hasStorage(Storage.GLOBAL))) {
      return false;
    }
    return origin == null
        ? !load.outputs().equals(List.of(new Operand.Physical(target.stackPointer())))
        : contextOf(origin.statement()).loadsSecret(origin.place(), origin.statement().span());
  }

  private void access(MachineInstruction instruction, Operand.Memory memory, Taints state) {
    Site statement = memory.origin().map(Operand.Origin::statement).orElse(instruction.site());
    leak(Channel.ADDRESS, instruction, statement, address(memory, state));
  }

  private long address(Operand.Memory memory, Taints state) {
    return of(memory.base(), state) | of(memory.index(), state);
  }

  private long of(Optional<Operand> register, Taints state) {
    return register.isPresent() ? state.of(((Operand.Physical) register.get()).register()) : 0;
  }

  private void checkTiming(MachineInstruction instruction, long data) {
    Timing timing = instruction.row().timing();
    if (timing == Timing.DEPENDENT || (program.doit && timing == Timing.UNSPECIFIED)) {
      leak(Channel.TIME, instruction, instruction.site(), data);
    }
  }

  private void call(MachineInstruction call, Operand.Destination to, Taints state) {
    target.linkRegister().ifPresent(register -> state.set(register, 0));
    if (to instanceof Operand.Callee callee) {
      Site site = call.site();
      Summary summary = program.summary(callee.name(), contextOf(site).enter(site.span()));
      summary.leaks().forEach((mask, leak) -> note(state.translate(mask), leak));
      state.returnFrom(summary.atReturn());
    } else {
      systemCall(call, state);
    }
  }

  /**
   * The only system call fills a buffer, given its address and its length, and returns the address.
   */
  private void systemCall(MachineInstruction call, Taints state) {
    Abi convention = program.convention;
    List<Register> arguments =
        convention.arguments(List.of(Bank.GENERAL, Bank.GENERAL)).orElseThrow();
    long buffer = state.of(arguments.get(0));
    leak(Channel.ADDRESS, call, call.site(), buffer | state.of(arguments.get(1)));
    for (Register register : target.registers()) {
      if (!convention.calleeSaved().contains(register) && !register.equals(target.stackPointer())) {
        state.set(register, Taints.SECRET);
      }
    }
    target.flags().forEach(flag -> state.set(flag, Taints.SECRET));
    state.set(convention.results(List.of(Bank.GENERAL)).orElseThrow().get(0), buffer);
  }

  /** It is no leak if the source shows a secret there in the same way, having declassified it. */
  private void leak(Channel channel, MachineInstruction instruction, Site statement, long mask) {
    if (mask != 0
        && !leaks.containsKey(mask)
        && !contextOf(statement).reveals(statement.span(), channel.code)) {
      leaks.put(mask, new MachineLeak(channel, instruction));
    }
  }

  private void note(long mask, MachineLeak leak) {
    if (mask != 0) {
      leaks.putIfAbsent(mask, leak);
    }
  }

  /** That of the function in whose text the statement stands. */
  private CallContext contextOf(Site statement) {
    if (statement.caller().isEmpty()) {
      return context;
    }
    Site call = statement.caller().get();
    CallContext known = inlined.get(call);
    if (known == null) {
      // The calls in a vector loop are gone before the source is checked.
      CallContext caller = contextOf(call);
      known = caller.hasCall(call.span()) ? caller.enter(call.span()) : caller;
      inlined.put(call, known);
    }
    return known;
  }
}
