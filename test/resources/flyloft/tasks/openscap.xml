<?xml version="1.0" encoding="UTF-8"?>
<Benchmark xmlns="http://checklists.nist.gov/xccdf/1.2" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" id="xccdf_org.ssgproject.content_benchmark_DEBIAN-11" resolved="1" xml:lang="en-US" style="SCAP_1.2">
  <TestResult id="xccdf_org.open-scap_testresult_xccdf_org.ssgproject.content_profile_standard" start-time="2026-12-30T01:30:36+00:00" end-time="2026-12-30T01:30:37+00:00" version="0.1.65" test-system="cpe:/a:redhat:openscap:1.3.7">
    <benchmark href="/usr/share/xml/scap/ssg/content/ssg-debian11-ds.xml" id="xccdf_org.ssgproject.content_benchmark_DEBIAN-11"/>
    <title>OSCAP Scan Result</title>
    <identity authenticated="false" privileged="false">root</identity>
    <profile idref="xccdf_org.ssgproject.content_profile_standard"/>
    <target>throwaway.example.test</target>
    <target-address>127.0.0.1</target-address>
    <target-address>0:0:0:0:0:0:0:1</target-address>
    <rule-result idref="xccdf_org.ssgproject.content_rule_prefer_64bit_os" role="full" time="2026-12-30T01:30:36+00:00" severity="medium" weight="1.000000">
      <result>notselected</result>
    </rule-result>
    <rule-result idref="xccdf_org.ssgproject.content_rule_partition_for_home" role="full" time="2026-12-30T01:30:36+00:00" severity="low" weight="1.000000">
      <result>fail</result>
      <check system="http://oval.mitre.org/XMLSchema/oval-definitions-5">
        <check-content-ref name="oval:ssg-partition_for_home:def:1" href="ssg-debian11-oval.xml"/>
      </check>
    </rule-result>
    <rule-result idref="xccdf_org.ssgproject.content_rule_service_auditd_enabled" role="full" time="2026-12-30T01:30:37+00:00" severity="medium" weight="1.000000">
      <result>notapplicable</result>
    </rule-result>
    <rule-result idref="xccdf_org.ssgproject.content_rule_file_groupowner_etc_group" role="full" time="2026-12-30T01:30:37+00:00" severity="medium" weight="1.000000">
      <result>pass</result>
      <check system="http://oval.mitre.org/XMLSchema/oval-definitions-5">
        <check-content-ref name="oval:ssg-file_groupowner_etc_group:def:1" href="ssg-debian11-oval.xml"/>
      </check>
    </rule-result>
  </TestResult>
</Benchmark>
