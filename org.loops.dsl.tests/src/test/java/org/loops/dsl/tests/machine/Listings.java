package org.loops.dsl.tests.machine;

import java.util.List;
import java.util.Map;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.backend.emit.Assembly;
import org.loops.dsl.backend.emit.Emission;
import org.loops.dsl.backend.emit.ExportSymbols;
import org.loops.dsl.backend.emit.Platform;
import org.loops.dsl.diagnostics.SourceFile;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Site;
import org.loops.dsl.machine.Block;
import org.loops.dsl.machine.Frame;
import org.loops.dsl.machine.MachineFunction;
import org.loops.dsl.machine.MachineInstruction;
import org.loops.dsl.machine.MachineProgram;
import org.loops.dsl.machine.Opcode;
import org.loops.dsl.machine.Operand;
import org.loops.dsl.x86.emit.X86Syntax;
import org.loops.dsl.x86.finish.Encodings;
import org.loops.dsl.x86.finish.PseudoInstructions;
import org.loops.dsl.x86.isa.InstructionSet;
import org.loops.dsl.x86.isa.X86;

/** Machine code written by hand. */
public final class Listings {
  public static final Site SITE = Site.at(new Span(new SourceFile("listing", ""), 0, 0));

  private Listings() {}

  public static MachineFunction function(String name, Block... blocks) {
    Function source =
        new Function(name, Function.Kind.LOCAL, List.of(), List.of(), List.of(), SITE);
    return new MachineFunction(source, List.of(blocks), new Frame(0, 1, Map.of()), false);
  }

  public static MachineProgram program(MachineFunction... functions) {
    return new MachineProgram(List.of(functions), List.of());
  }

  public static Block block(Block.Ending ending, MachineInstruction... code) {
    return new Block(List.of(code), ending, List.of());
  }

  public static MachineInstruction row(String name, Operand result, Operand... inputs) {
    return MachineInstruction.of(InstructionSet.get(name), List.of(result), List.of(inputs), SITE);
  }

  public static MachineInstruction effect(Instruction row, Operand... inputs) {
    return MachineInstruction.of(row, List.of(), List.of(inputs), SITE);
  }

  public static MachineInstruction pseudo(Opcode opcode, Operand... inputs) {
    return new MachineInstruction(opcode, List.of(), List.of(inputs), SITE);
  }

  public static MachineInstruction exchange(int bits, Operand left, Operand right) {
    return new MachineInstruction(
        new Opcode.Exchange(bits), List.of(left, right), List.of(left, right), SITE);
  }

  /** The assembly file of functions that have their registers, and need no frame. */
  public static String assembly(List<MachineFunction> functions, boolean intel) {
    return emitted(
            PseudoInstructions.expand(Encodings.run(new MachineProgram(functions, List.of()))),
            intel)
        .text();
  }

  public static Assembly emitted(MachineProgram finished, boolean intel) {
    return new Emission(
            X86.TARGET,
            new X86Syntax(intel, true),
            new ExportSymbols(Platform.LINUX, "", false),
            false,
            false)
        .file(finished);
  }
}
