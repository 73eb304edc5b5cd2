package org.loops.dsl.syntax

import org.eclipse.emf.ecore.EObject
import org.eclipse.xtext.AbstractRule
import org.eclipse.xtext.GrammarUtil
import org.eclipse.xtext.formatting2.regionaccess.ISemanticRegion
import org.eclipse.xtext.formatting2.regionaccess.IWhitespace
import org.loops.dsl.syntax.ast.Access
import org.loops.dsl.syntax.ast.AnnotationList
import org.loops.dsl.syntax.ast.ArrayInit
import org.loops.dsl.syntax.ast.ArrayLiteral
import org.loops.dsl.syntax.ast.Assertion
import org.loops.dsl.syntax.ast.Assignment
import org.loops.dsl.syntax.ast.AstPackage
import org.loops.dsl.syntax.ast.BitPattern
import org.loops.dsl.syntax.ast.Body
import org.loops.dsl.syntax.ast.ByteRun
import org.loops.dsl.syntax.ast.Call
import org.loops.dsl.syntax.ast.CallStep
import org.loops.dsl.syntax.ast.Cast
import org.loops.dsl.syntax.ast.CellsDomain
import org.loops.dsl.syntax.ast.Choice
import org.loops.dsl.syntax.ast.Declaration
import org.loops.dsl.syntax.ast.Exec
import org.loops.dsl.syntax.ast.FunctionDefinition
import org.loops.dsl.syntax.ast.IntrinsicCall
import org.loops.dsl.syntax.ast.Item
import org.loops.dsl.syntax.ast.MemoryAccess
import org.loops.dsl.syntax.ast.Namespace
import org.loops.dsl.syntax.ast.Pack
import org.loops.dsl.syntax.ast.QuantifiedLoop
import org.loops.dsl.syntax.ast.SourceUnit
import org.loops.dsl.syntax.ast.SpillClause
import org.loops.dsl.syntax.ast.Step
import org.loops.dsl.syntax.ast.Subscript
import org.loops.dsl.syntax.ast.TypeSyntax
import org.loops.dsl.syntax.ast.View

/** The style: what belongs between two tokens. */
package class Spacing {
  /** Where nothing or a space is asked for, a line break of the programmer's stays. */
  enum Gap {
    NOTHING,
    SPACE,
    SAME_LINE,
    NEW_LINE,
    AS_WRITTEN
  }

  static def Gap between(ISemanticRegion before, ISemanticRegion after) {
    if (before.opensBlock && after.closesBlock) {
      Gap.NOTHING
    } else if (before.opensBlock || after.closesBlock) {
      val block = (if(before.opensBlock) before else after).semanticElement
      if(staysOnOneLine(block, before)) Gap.SPACE else Gap.NEW_LINE
    } else if (after.startsListedUnit) {
      if(before.text == ';' && after.outermostUnit.mayShareLine(after)) Gap.AS_WRITTEN else Gap.NEW_LINE
    } else if (after.opensBlock || after.text == 'else' || before.text == 'else' ||
      (after.text == 'fn' && before.semanticElement === after.semanticElement)) {
      Gap.SAME_LINE
    } else if (clingsToNext(before, after) || clingsToPrevious(after, before)) {
      Gap.NOTHING
    } else {
      Gap.SPACE
    }
  }

  static def boolean opensBlock(ISemanticRegion token) {
    token.text == '{' && token.semanticElement.isBlock
  }

  static def boolean closesBlock(ISemanticRegion token) {
    token.text == '}' && token.semanticElement.isBlock
  }

  static def boolean isOpener(ISemanticRegion token) {
    #['(', '[', '{'].contains(token.text)
  }

  static def boolean isCloser(ISemanticRegion token) {
    #[')', ']', '}'].contains(token.text)
  }

  /** As the programmer wrote it. */
  static def boolean startsLine(ISemanticRegion token) {
    token.previousHiddenRegion.parts.exists[it instanceof IWhitespace && text.hasLineBreak]
  }

  private static def boolean isBlock(EObject node) {
    node instanceof Body || node instanceof Namespace
  }

  /** Whether a statement or an item starts here, before or after its annotations. */
  static def boolean startsUnit(ISemanticRegion token) {
    token.outermostUnit !== null
  }

  private static def boolean startsListedUnit(ISemanticRegion token) {
    val list = token.outermostUnit?.eContainer
    list.isBlock || list instanceof SourceUnit
  }

  private static def EObject outermostUnit(ISemanticRegion token) {
    var EObject unit = null
    var node = token.semanticElement
    while (node !== null && token.textRegionAccess.regionForEObject(node).offset == token.offset) {
      if (node instanceof Step || node instanceof Item) {
        unit = node
      }
      node = node.eContainer
    }
    unit
  }

  /** Cryptographic code often sets short statements side by side, in columns. */
  private static def boolean mayShareLine(EObject unit, ISemanticRegion token) {
    val brace = token.textRegionAccess.regionForEObject(unit.eContainer).previousHiddenRegion.nextSemanticRegion
    val simple = unit instanceof Assignment || unit instanceof CallStep || unit instanceof Declaration
    simple && brace.nextHiddenRegion.text.hasLineBreak
  }

  /** An inner block of one statement without a block of its own, written on one line. */
  private static def boolean staysOnOneLine(EObject block, ISemanticRegion token) {
    if (block instanceof Body) {
      val region = token.textRegionAccess.regionForEObject(block)
      block.statements.size == 1 && !(block.eContainer instanceof FunctionDefinition) &&
        !block.eAllContents.exists[it instanceof Body] && !region.text.hasLineBreak
    } else {
      false
    }
  }

  private static def boolean hasLineBreak(String text) {
    text.contains('\n') || text.contains('\r')
  }

  private static def boolean clingsToNext(ISemanticRegion token, ISemanticRegion next) {
    val owner = token.semanticElement
    val rule = token.rule
    if (rule.type.classifier === AstPackage.Literals.OPERATOR_SYNTAX) {
      val prefix = rule.name == 'NotOperator' || rule.name == 'MinusOperator'
      return next.rule.name == 'Suffix' || next.text == '=' || (prefix && next.text != '-')
    }
    switch token.text {
      case '(', case '[', case '#', case '.', case '..', case '..<', case '...': true
      case '{': owner instanceof ArrayLiteral || owner.isFlags
      case '?': !(owner instanceof Choice)
      case ')': owner instanceof Cast || owner instanceof Pack || owner instanceof View
      case ':': !(owner instanceof Choice || owner instanceof QuantifiedLoop || token.measuresMemory)
      case '=': owner instanceof SpillClause || owner instanceof Subscript
      default: false
    }
  }

  private static def boolean clingsToPrevious(ISemanticRegion token, ISemanticRegion previous) {
    val owner = token.semanticElement
    switch token.text {
      case ')', case ']', case ',', case ';', case '.', case '..', case '..<': true
      case '}': owner instanceof ArrayLiteral || owner.isFlags || previous.text == '{'
      case '[': owner instanceof TypeSyntax || (owner instanceof Access && !token.opensSpillClause && !owner.isReversedMemory(token))
      case '(': takesArguments(previous, owner)
      case ':': !(owner instanceof Choice || owner instanceof View || token.measuresMemory)
      case '=': owner instanceof SpillClause || owner instanceof Subscript
      default: false
    }
  }

  private static def boolean takesArguments(ISemanticRegion previous, EObject owner) {
    switch owner {
      Call, IntrinsicCall, BitPattern, Assertion, ArrayInit, Exec: true
      FunctionDefinition: previous.text != '->'
      default: false
    }
  }

  /** Xtext gives no region to a node of one keyword, so operators are told by their rule. */
  private static def AbstractRule rule(ISemanticRegion token) {
    GrammarUtil.containingRule(token.grammarElement)
  }

  private static def boolean isFlags(EObject node) {
    node instanceof AnnotationList && node.eContainer instanceof Assignment
  }

  /** The colon of {@code [address : length]}. */
  private static def boolean measuresMemory(ISemanticRegion colon) {
    val owner = colon.semanticElement
    owner instanceof ByteRun ||
      (owner instanceof Subscript && (owner.eContainer instanceof MemoryAccess || owner.eContainer.isReversedMemory(colon)))
  }

  /** Without the names in scope, only its space tells `reversed [p : n]` from a slice. */
  private static def boolean isReversedMemory(EObject node, ISemanticRegion token) {
    node instanceof Access && node.eContainer instanceof CellsDomain && (node as Access).array.text == 'reversed' &&
      token.textRegionAccess.regionForEObject((node as Access).array).nextHiddenRegion.length > 0
  }

  /** See {@link SpillClauses}: the parser takes such a clause for an index. */
  private static def boolean opensSpillClause(ISemanticRegion bracket) {
    val following = bracket.textRegionAccess.regionForEObject(bracket.semanticElement).nextSemanticRegion
    bracket.nextSemanticRegion.text == 'spill' && following !== null && following.opensBlock
  }
}
