<?xml version="1.0"?><!DOCTYPE report PUBLIC "-//JACOCO//DTD Report 1.1//EN" "report.dtd">
<report name="r"><group name="g"><package name="p/q"><class name="p/q/A">
<method name="&lt;init&gt;" desc="()V" line="3"><counter type="LINE" missed="0" covered="1"/></method>
<method name="f" desc="()V" line="6"><counter type="LINE" missed="1" covered="1"/></method>
<method name="lambda$f$0" desc="()V" line="7"><counter type="LINE" missed="1" covered="0"/></method>
<method name="g" desc="(I)V" line="13"><counter type="LINE" missed="0" covered="1"/></method>
<counter type="LINE" missed="2" covered="3"/></class>
<sourcefile name="A.java"><line nr="3" ci="3"/><line nr="6" ci="1"/><line nr="7" ci="0"/>
<line nr="9" ci="0"/><line nr="13" ci="2"/></sourcefile></package></group></report>