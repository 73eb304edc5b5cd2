package org.loops.dsl.x86;

import com.google.common.collect.ImmutableMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.loops.dsl.arch.Abi;
import org.loops.dsl.arch.FeatureSet;
import org.loops.dsl.arch.Target;
import org.loops.dsl.backend.BackEnd;
import org.loops.dsl.backend.BlockLayout;
import org.loops.dsl.backend.emit.AssemblySyntax;
import org.loops.dsl.backend.emit.ForeignTypes;
import org.loops.dsl.backend.emit.Platform;
import org.loops.dsl.backend.frames.FrameCode;
import org.loops.dsl.backend.select.Builder;
import org.loops.dsl.backend.select.WordPatterns;
import org.loops.dsl.machine.AssemblyListing;
import org.loops.dsl.machine.read.ListingReader;
import org.loops.dsl.x86.emit.X86ForeignTypes;
import org.loops.dsl.x86.emit.X86Syntax;
import org.loops.dsl.x86.finish.Encodings;
import org.loops.dsl.x86.finish.LegacyEncodings;
import org.loops.dsl.x86.finish.MmxState;
import org.loops.dsl.x86.finish.Peepholes;
import org.loops.dsl.x86.finish.PseudoInstructions;
import org.loops.dsl.x86.finish.ResultExtension;
import org.loops.dsl.x86.finish.X86Frames;
import org.loops.dsl.x86.isa.CallingConvention;
import org.loops.dsl.x86.isa.InternalRows;
import org.loops.dsl.x86.isa.X86;
import org.loops.dsl.x86.isa.X86Feature;
import org.loops.dsl.x86.read.X86Dialect;
import org.loops.dsl.x86.select.Forwarding;
import org.loops.dsl.x86.select.Words;

/** The steps, the patterns, the frames and the syntax of x86-64. */
public final class X86BackEnd implements BackEnd {
  @Override
  public Target target() {
    return X86.TARGET;
  }

  @Override
  public Map<String, Abi> conventions() {
    return ImmutableMap.of(
        "linux", CallingConvention.SYSTEM_V, "windows", CallingConvention.WINDOWS);
  }

  @Override
  public FeatureSet features(Optional<String> march) {
    return march.map(X86Feature::parse).orElse(X86Feature.ALL);
  }

  @Override
  public List<OwnStep> steps(Phase phase) {
    return switch (phase) {
      case AFTER_SELECTION -> List.of(new OwnStep("forwarding", Forwarding::run));
      case PEEPHOLES -> List.of(new OwnStep("peepholes", Peepholes::run));
      case BEFORE_FRAMES ->
          List.of(
              new OwnStep("results", ResultExtension::run),
              new OwnStep("encodings", Encodings::run),
              new OwnStep("mmx-state", MmxState::emptyBeforeC));
      case AFTER_FRAMES ->
          List.of(
              new OwnStep(
                  "pseudo-instructions",
                  (code, features) ->
                      LegacyEncodings.run(PseudoInstructions.expand(code), features)));
    };
  }

  @Override
  public WordPatterns patterns(Builder code) {
    return new Words(code);
  }

  @Override
  public FrameCode frames(Abi convention) {
    return new X86Frames((CallingConvention) convention);
  }

  @Override
  public BlockLayout blockLayout() {
    return new BlockLayout(InternalRows.JMP, InternalRows.JCC, 16);
  }

  @Override
  public Platform platform(String system) {
    return system.equals("macosx") ? Platform.MACOS : Platform.LINUX;
  }

  @Override
  public AssemblySyntax syntax(Platform platform, boolean intel) {
    return new X86Syntax(intel, platform.isElf());
  }

  @Override
  public AssemblyListing.Reader reader(Platform platform) {
    return new ListingReader(X86Dialect::new, platform.isElf());
  }

  @Override
  public ForeignTypes foreignTypes(Abi convention) {
    return new X86ForeignTypes(convention == CallingConvention.WINDOWS);
  }
}
