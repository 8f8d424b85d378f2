# Signs the files that match a pattern, with the Base64 .pfx in WINDOWS_CERTIFICATE.
param([Parameter(Mandatory)] [string] $Pattern)
$ErrorActionPreference = "Stop"

$key = [Security.Cryptography.X509Certificates.X509Certificate2]::new(
    [Convert]::FromBase64String($env:WINDOWS_CERTIFICATE), $env:WINDOWS_CERTIFICATE_PASSWORD)
foreach ($file in Get-Item $Pattern) {
    $signed = Set-AuthenticodeSignature $file.FullName $key -HashAlgorithm SHA256 -TimestampServer http://timestamp.digicert.com
    if ($signed.Status -ne "Valid") { throw "$file was not signed: $($signed.StatusMessage)" }
}
