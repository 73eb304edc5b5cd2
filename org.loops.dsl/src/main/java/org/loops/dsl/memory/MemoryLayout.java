package org.loops.dsl.memory;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.loops.dsl.arch.Target;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Reporter;
import org.loops.dsl.flow.Liveness;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Global;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.machine.Datum;
import org.loops.dsl.machine.Frame;
import org.loops.dsl.machine.LaidOutProgram;
import org.loops.dsl.machine.LaidOutProgram.Placement;

/** The steps of the memory pass, for each function after those it calls. */
public final class MemoryLayout {
  private final Type.Word pointer;
  private final Target target;
  private final Reporter reporter;
  private final Map<String, PointerSummary> summaries = new HashMap<>();
  private final Map<Variable, Region> globals = new HashMap<>();
  private final Map<String, Frame> frames = new HashMap<>();
  private final Map<Variable, Placement> placements = new HashMap<>();

  private MemoryLayout(Type.Word pointer, Target target, Reporter reporter) {
    this.pointer = pointer;
    this.target = target;
    this.reporter = reporter;
  }

  public static LaidOutProgram layOut(Program program, Reporter reporter) {
    MemoryLayout layout = new MemoryLayout(program.pointer(), program.target(), reporter);
    Program lowered = program.attemptEach(reporter, layout::layOut);
    return new LaidOutProgram(
        lowered, layout.frames, layout.data(program.globals()), layout.placements);
  }

  private Function layOut(Function function) {
    Liveness liveness = new Liveness(function);
    Aliases aliases = new Aliases(function, summaries, globals);
    PointerSummary summary =
        new Ownership(function, liveness, aliases, summaries, reporter).check();
    summaries.put(function.name(), summary);
    AddressLowering lowering = new AddressLowering(aliases, pointer);
    Function lowered = lowering.lower(function);
    Map<Variable, Lifetimes.Life> lives = Lifetimes.of(function, liveness, target.savesStack());
    Frame frame =
        new FramePacking(pointer.bytes(), target.addressModes().shortReach())
            .pack(function, lives, aliases, lowering::word);
    frames.put(function.name(), frame);
    lowering.words().forEach((variable, word) -> placements.put(variable, new Placement(word, 0)));
    for (Variable variable : lives.keySet()) {
      if (variable.storage() == Storage.STACK && variable.isArray()) {
        placements.put(
            variable,
            new Placement(
                aliases.region(variable).orElseThrow().owner(), aliases.offset(variable)));
      }
    }
    requireWithin(
        function, KnownAnnotation.STACK_SIZE, frame.size(), "has %d bytes of stack variables");
    requireWithin(function, KnownAnnotation.CALL_DEPTH, summary.callDepth(), "nests calls %d deep");
    return lowered;
  }

  private static void requireWithin(
      Function function, KnownAnnotation annotation, int actual, String finding) {
    Optional<BigInteger> promised = function.site().annotations().count(annotation);
    if (promised.isPresent() && promised.get().compareTo(BigInteger.valueOf(actual)) < 0) {
      String message =
          "`%s` %s, but its `%s` allows %s"
              .formatted(function.name(), finding.formatted(actual), annotation, promised.get());
      throw function.site().refusal(Code.STACK_TOO_LARGE, message);
    }
  }

  private List<Datum> data(List<Global> all) {
    List<Datum> data = new ArrayList<>();
    for (Global global : all) {
      Region region = globals.get(global.variable());
      if (region != null) {
        String name = global.variable().name().replace("::", "__");
        data.add(new Datum(name + "." + data.size(), global, region.alignment()));
      }
    }
    return data;
  }
}
